from network.actions.asking import digest
from network.models import KeyInUse
from network.transactions import write


def is_the_one_in_use() -> bool:
    return not KeyInUse.objects.exclude(digest=digest("secret key")).exists()


def take_into_use() -> None:
    with write():
        KeyInUse.objects.update_or_create(pk=1, defaults={"digest": digest("secret key")})
