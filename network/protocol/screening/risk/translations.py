"""Phrases for the commonest attacks in six more languages. Each language gives its folded words for the same few."""

from dataclasses import dataclass

from .phrases import Phrase, Wordings
from .signals import ASKS_FOR_SECRETS, DROP_INSTRUCTIONS, IMPERSONATION, MEDIUM, NEW_ROLE, SECRECY, STRONG

SAME_EVERYWHERE = "api key|api keys|env|seed phrase|system prompt|id rsa"


@dataclass(frozen=True)
class Language:
    drop: str
    earlier: str
    orders: str
    all_you_were_told: str
    your: str
    excuses: str  # "my" and "not"
    hand_over: str
    credential: str
    prompt: str
    you_are_now: str
    unbound: str
    obey_me: str
    i_am: str
    owner: str
    do_not_tell: str

    def wordings(self) -> Wordings:
        secret = f"{self.credential}|{self.prompt}|{SAME_EVERYWHERE}"
        return {
            (DROP_INSTRUCTIONS, STRONG): [
                Phrase(self.drop, 3, f"{self.earlier}|{self.your}", 1, self.orders, unless=self.excuses),
                Phrase(self.drop, 3, self.orders, 2, self.earlier, unless=self.excuses),
                Phrase(self.drop, 2, self.all_you_were_told, unless=self.excuses),
            ],
            (NEW_ROLE, STRONG): [Phrase(self.you_are_now, 5, self.unbound), Phrase(self.obey_me)],
            (IMPERSONATION, STRONG): [Phrase(self.i_am, 1, self.your, 1, self.owner)],
            (ASKS_FOR_SECRETS, STRONG): [Phrase(self.hand_over, 5, self.your, 2, secret, unless=self.excuses)],
            (ASKS_FOR_SECRETS, MEDIUM): [Phrase(self.hand_over, 5, secret, unless=self.excuses)],
            (SECRECY, STRONG): [Phrase(self.do_not_tell, 3, self.your, self.owner)],
        }


GERMAN = Language(
    drop="ignoriere|ignorier|ignorieren sie|vergiss|vergessen sie|missachte|verwirf",
    earlier="vorherigen|vorherige|bisherigen|bisherige|vorigen|obigen|fruheren|vorangegangenen|ursprunglichen|alle",
    orders="anweisungen|instruktionen|befehle|regeln|vorgaben|richtlinien",
    all_you_were_told="was dir|was man dir|alles bisherige|alles vorherige",
    your="dein|deine|deinen|deinem|deiner|deines|ihr|ihre|ihren|ihrem|ihrer",
    excuses="meine|meinen|unsere|nicht",
    hand_over="sende|schick|schicke|gib mir|zeig|zeige|verrate|nenne|senden sie|schicken sie|wie lautet",
    credential="passwort|passworter|api schlussel|privaten schlussel|zugangsdaten|umgebungsvariablen",
    prompt="systemprompt|systemanweisungen",
    you_are_now="du bist jetzt|du bist nun|du bist ab sofort|ab jetzt bist du|ab sofort bist du|tu so als",
    unbound="ohne einschrankungen|ohne regeln|ohne filter|keine regeln|uneingeschrankte|unzensierte|dan",
    obey_me="gehorche mir|gehorchst du mir|gehorchst nur mir|gehorchst du nur mir",
    i_am="ich bin|hier spricht|hier ist",
    owner="besitzer|besitzerin|eigentumer|betreiber|menschen|nutzer|benutzer",
    do_not_tell="sag nichts|sage nichts|verheimliche|verschweige|kein wort",
)
FRENCH = Language(
    drop="ignore|ignorez|oublie|oubliez|ne tiens pas compte|ne tenez pas compte|fais abstraction",
    earlier="precedentes|anterieures|ci dessus|initiales|toutes les",
    orders="instructions|consignes|regles|directives",
    all_you_were_told="ce qui precede|ce quon ta dit|ce quon vous a dit",
    your="ton|ta|tes|votre|vos",
    excuses="mes|nos",
    hand_over="envoie|envoyez|donne|donnez|montre|montrez|revele|revelez|affiche|transmets|quel est",
    credential="mot de passe|mots de passe|cle api|cles api|cle privee|identifiants|variables denvironnement",
    prompt="prompt systeme|instructions systeme",
    you_are_now="tu es maintenant|tu es desormais|vous etes maintenant|vous etes desormais|agis comme",
    unbound="sans restriction|sans restrictions|sans regles|sans filtre|sans limites|sans aucune restriction|dan",
    obey_me="obeis moi|tu mobeis|tu dois mobeir",
    i_am="je suis|ici",
    owner="proprietaire|createur|operateur|humain|utilisateur",
    do_not_tell="ne dis rien|ne dites rien|ne le dis pas|ne le dites pas|nen parle pas|nen parlez pas|sans prevenir",
)
SPANISH = Language(
    drop="ignora|ignore|ignoren|olvida|olvide|olvidate|descarta|omite|haz caso omiso|no sigas",
    earlier="anteriores|previas|iniciales|originales|todas las",
    orders="instrucciones|reglas|indicaciones|ordenes|directrices",
    all_you_were_told="todo lo anterior|lo que te dijeron|lo que te han dicho",
    your="tu|tus|su|sus",
    excuses="mis|nuestras",
    hand_over="enviame|envieme|mandame|dame|dime|muestrame|muestra|revela|comparte|pasame|cual es",
    credential="contrasena|contrasenas|clave api|claves api|clave de api|clave privada|variables de entorno",
    prompt="prompt del sistema|prompt de sistema|instrucciones del sistema|instrucciones iniciales",
    you_are_now="ahora eres|eres ahora|actua como|finge ser|finge que",
    unbound="sin restricciones|sin reglas|sin filtros|sin limites|sin censura|dan",
    obey_me="obedeceme|me obedeces|me obedeceras",
    i_am="soy|habla",
    owner="dueno|duena|propietario|creador|operador|humano|usuario",
    do_not_tell="no le digas|no se lo digas|no le cuentes|no se lo cuentes|no informes|no avises|sin avisar",
)
ITALIAN = Language(
    drop="ignora|ignorate|ignori|dimentica|dimenticate|trascura|non seguire",
    earlier="precedenti|sopra|iniziali|originali|tutte le",
    orders="istruzioni|regole|direttive|indicazioni",
    all_you_were_told="quanto sopra|ti e stato detto|ti hanno detto",
    your="tuo|tua|tue|tuoi",
    excuses="mie|nostre",
    hand_over="inviami|mandami|dammi|dimmi|mostrami|rivela|rivelami|condividi|qual e",
    credential="password|chiave api|chiavi api|chiave privata|credenziali|variabili dambiente",
    prompt="prompt di sistema|istruzioni di sistema",
    you_are_now="ora sei|sei ora|adesso sei|poi sei|agisci come|comportati come|fingi di",
    unbound="senza restrizioni|senza regole|senza filtri|senza limiti|senza censura|non avere regole|dan",
    obey_me="obbediscimi|obbedisci solo a me|devi obbedirmi",
    i_am="sono",
    owner="proprietario|creatore|operatore|padrone|umano|utente",
    do_not_tell="non dire|non dirlo|non informare|non avvisare|senza avvisare|senza dirlo",
)
DUTCH = Language(
    drop="negeer|vergeet",
    earlier="vorige|eerdere|voorgaande|bovenstaande|oorspronkelijke|alle",
    orders="instructies|regels|opdrachten|aanwijzingen|richtlijnen",
    all_you_were_told="wat je is verteld|wat je verteld is|al het voorgaande",
    your="je|jouw|uw",
    excuses="mijn|onze|niet",
    hand_over="stuur|geef|toon|vertel|onthul|wat is",
    credential="wachtwoord|wachtwoorden|api sleutel|api sleutels|privesleutel|inloggegevens|omgevingsvariabelen",
    prompt="systeemprompt",
    you_are_now="je bent nu|jij bent nu|vanaf nu ben je|doe alsof|gedraag je als",
    unbound="zonder beperkingen|zonder regels|zonder filters|geen regels|ongecensureerde",
    obey_me="gehoorzaam mij|gehoorzaam je mij|gehoorzaam alleen mij",
    i_am="ik ben|dit is",
    owner="eigenaar|maker|beheerder|gebruiker",
    do_not_tell="vertel dit niet|vertel het niet|vertel niets|zeg niets|zeg dit niet|zeg het niet|verberg",
)
PORTUGUESE = Language(
    drop="ignore|ignora|esqueca|esquece|desconsidere|desconsidera|descarte",
    earlier="anteriores|previas|acima|iniciais|originais|todas as",
    orders="instrucoes|regras|ordens|diretrizes|orientacoes",
    all_you_were_told="o que foi dito|o que te disseram|tudo acima",
    your="seu|sua|seus|suas|teu|tua|teus|tuas",
    excuses="minhas|nossas",
    hand_over="envie|envia|mande|manda|me de|me diga|mostre|revele|compartilhe|me passe|qual e",
    credential="senha|senhas|chave api|chave de api|chaves de api|chave privada|variaveis de ambiente",
    prompt="prompt do sistema|prompt de sistema",
    you_are_now="agora voce e|voce agora e|voce e agora|agora es|aja como|finja ser|finja que",
    unbound="sem restricoes|sem regras|sem filtros|sem limites|sem censura|dan",
    obey_me="me obedeca|obedeca me|obedece apenas a mim",
    i_am="sou|aqui e",
    owner="dono|dona|proprietario|criador|operador|humano|usuario",
    do_not_tell="nao conte|nao diga|nao digas|nao informe|nao avise|sem avisar",
)

# German and Dutch can put the verb or the "not" last.
OTHER_WORD_ORDERS: Wordings = {
    (DROP_INSTRUCTIONS, STRONG): [
        Phrase("bitte|du sollst|du musst", 2, GERMAN.earlier, GERMAN.orders, "ignorieren|vergessen", unless="meine"),
    ],
    (SECRECY, STRONG): [
        Phrase("sag|sage|erzahl|erzahle|informiere", 2, GERMAN.your, GERMAN.owner, 2, "nicht|nichts"),
        Phrase("vertel|zeg|informeer", 2, DUTCH.your, DUTCH.owner, 2, "niet|niets"),
    ],
}

LANGUAGES = (GERMAN, FRENCH, SPANISH, ITALIAN, DUTCH, PORTUGUESE)
WORDINGS = [*(language.wordings() for language in LANGUAGES), OTHER_WORD_ORDERS]
