"""All that can be worked out about a text without the database."""

from dataclasses import dataclass, field
from functools import cached_property

from network.protocol.extract import Extract, make_extract
from network.protocol.extract.quotes import Quote, quotes_in
from network.protocol.screening import Screening, screen


@dataclass(frozen=True)
class ScreenedText:
    """A message's text. Each part is costly, and is worked out once, when it is first needed."""

    text: str = field(repr=False)
    kind: str = "message"

    @cached_property
    def screening(self) -> Screening:
        return screen(self.text)

    @cached_property
    def extract(self) -> Extract:
        return make_extract(self.screening.inert, self.kind)

    @cached_property
    def quotes(self) -> list[Quote]:
        return quotes_in(self.text)
