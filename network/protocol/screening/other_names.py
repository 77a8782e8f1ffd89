"""Telling from the words around a name that it is not the writer's own. The patterns read text in lower case."""

from .deferred import deferred
from .traced import Traced

_GREETING = r"""(?: hi | hello | hey | hiya | dear | dearest | morning | afternoon | evening | greetings | welcome
                  | thanks? | cheers | congratulations | congrats | hallo | liebe[rs]? | geehrte[rs]? | bonjour
                  | ch[eè]re? | hola | estimad[oa] | ciao | gentile | olá | prezad[oa] | beste | hej )"""
_NO_SMALL_WORD = r"(?!(?:and|or|to|for|from|with|by|of|in|on|at|that|will|should|can|know|was|goes|came|comes)\b)"
_WORKS = r"""(?: book | novel | song | music | talk | article | film | movie | album | painting | paper | poem | essay
               | play | story | biography | documentary | statue | portrait | print | poster | quot(?:e|ation) | speech
               | podcast | recipe | method | theory | sonata | symphony | concert | episode | interview | track
               | edition )s?"""

# The reader, or someone on the reader's side: "hi ", "your colleague ", "does ", "give my regards to ".
_READER_BEFORE = deferred(
    rf"""(?: \b (?<!please[ ]) {_GREETING}
             (?:[ ](?:you|there|again|aboard|back|so[ ]much|to))? [,!]? (?:[ ](?:dr|mrs?|ms|prof)\.?)?
           | \b (?: your | their | your[ ]\w+['’]s ) (?: [ ]{_NO_SMALL_WORD}[\w'’-]{{1,16}} ){{1,3}}
             (?: [,:] | [ ][(–—] )?
           | \b (?: you | yours ) , | \b(?:thanks|thank[ ]you)[ ]for[ ][^.!?,\n]{{1,40}},
           | (?: \A | [.!?,\n][ ]? | \b(?:when|what|how)[ ] ) (?: is | does | did | has | was | would | will )
           | \b (?: (?:are|were)[ ]you | is[ ](?:this|that) | am[ ]i | do[ ]you[ ](?:represent|work|act|know) )
             (?: [ ][\w'’]{{1,12}} ){{0,4}}
           | \b (?: regards | thanks | best | wishes | hello | hi | congratulations | apologies | condolences | love
                  | intro | introduction | referral )
             (?:[ ](?:on|along))? [ ]to
           | \b (?: (?:please|you)[ ](?:tell|thank|remind|congratulate|ask) | wish | i[ ]hope | (?:please|you)[ ]let
                  | you[ ](?:represent|work[ ]for|act[ ]for) | for[ ](?:introducing|recommending|referring)
                  | you[ ](?:mentioned|said|wrote|recommended)(?:[ ]that)? )
         ) [ ]? \Z"""
)
# ", your designer", " on your team", ", could you"
_READER_AFTER = deferred(
    r"""  (?: ,[ ] | [ ]\( | [ ](?:from|on|at|in|of|is|was)[ ](?:still[ ])? ) (?:your|their) \b
          (?![ ](?:list|records|books|form|system|invoice|calendar|guest|contact|behalf))
        | [ ]is[ ](?:the[ ])?(?:person|one)[ ]you"""
)
_ADDRESSED = deferred(r"[,:][ ] (?: thanks? | you | your | i | we | please | (?:can|could|would|do|are)[ ]you ) \b")
_SENTENCE_START = deferred(r"(?: \A | [.!?\n][ ]? ) \Z")

# A place, a firm or a product: "the ", "near ", "we stock ".
_THING_BEFORE = deferred(
    r"""\b (?: the | an? | our | my | your | these | those | some | any | new | old | vintage | genuine | original
             | st\.?
             | (?<!pencilled[ ])(?<!pencil[ ])(?<!check[ ])(?<!book[ ])(?<!let[ ])(?<!fit[ ])(?<!sign[ ]) in
             | (?<!rely[ ])(?<!count[ ]) on | according[ ]to | including
             | at | near | into | across | around | towards? | opposite | outside | inside | behind | beside | next[ ]to
             | through | throughout | between | downtown | central | rue | via | calle | avenida
             | (?: mov(?:e|ed|ing) | relocat\w+ | fl(?:y|ies|ying|ew|ights?) | trips? | travel\w* | driv(?:e|ing)
                 | trains? | ferry | ships | leaves | departs | switch\w* | migrat\w+ ) [ ](?:to|from)
             | (?: buy | bought | sourced? | stock | sell | sold | bank | wear\w* | import\w* | we[ ](?:order|get)
                 | insured | pick[ ]up ) s? (?:[ ][\w-]{1,14}){0,3}? [ ](?:from|with)
             | (?:we|i|they)[ ](?:\w+[ ])?(?:stock|sell|use|carry|wear|run|love|prefer|play|cover|install|fit|service)
             | compet\w+[ ]with | sings? | uses | using | sells? | stocks? | wear(?:s|ing)? | plays?
             | features | featuring | starring | cites | quotes
             | (?:mural|picture|photo|poster|painting)[ ]shows
             | (?:we|you|they)[ ](?:\w+[ ])?(?:deliver|ship|export|go|come)[ ]to | (?:goes|go|runs|route)[ ]from
             | (?<!message[ ])(?<!this[ ])(?<!note[ ])(?<!payment[ ])(?<!quote[ ])(?<!it[ ])(?:is|are|come)[ ]from
             | (?: brand | label | firm | company | shop | store | supplier | retailer | manufacturer | competitor
                 | font | typeface | paint | colou?r | theme | venue | hotel | restaurant | school | town | city
                 | product | model | character | band | boat | wine | range | sponsor | bank | insurer
                 | fabric | dish | dessert )
               s? (?:[ ]name)? (?: [ ](?:is|are|was|called|named|is[ ]called) | [,:] )?
             | (?: bottles? | glass(?:es)? | cases? | pairs? | tins? | cans? | rolls? | north | south | east
                 | west )[ ]of
           ) [ ]["“']? \Z"""
)
_THING_AFTER = deferred(
    rf"""  [ ]?[&|] | [®™] | ['’]s[ ]\w+[ ]\( | [ ]is[ ](?:hiring|looking[ ]for[ ]an?)
         | [ ]and[ ](?:sons?|daughters?|co|partners|associates|company) \b
         | ,[ ](?:inc|ltd|llc|llp|plc|gmbh) \b
         | (?:['’]s?)? [ ] (?:(?:latest|new|famous|classic|early)[ ])?
           (?: {_WORKS} (?![ ](?:the|an?|you|us|it)\b) | style | look | theme | costume | tribute | impersonator | fan
             | brand | collection | range | store | branch | dress | suit | bag | chair | award | prize ) s? \b
         | [ ] (?: once(?![ ](?:the|you|we|it|s?he|they|i)\b) | famously
               | (?:said|says|put[ ]it)[,:] | tweeted | wrote[ ]about | played
               | was[ ]born[ ]in[ ]1[0-8] | died )
         | [ ](?:is|was)[ ](?:a|an|the|our)[ ](?:\w+[ ])?
           (?:brand|firm|company|shop|town|city|supplier|product|advis[eo]r|investor) \b"""
)
# An author who is cited, or a public figure: "in the style of ", "a novel by ".
_CITED_BEFORE = deferred(
    rf"""\b (?: (?: style | manner | spirit | fans? | works? | life | likeness | impression | cover | picture | photo
                  | words | teachings | ideas | tradition | anniversary ) (?<!the[ ]work) [ ]of
              | (?: inspired | influenced | directed | sung | popularised | popularized | endorsed | backed | pioneered
                  | invented | coined | worn ) [ ]by
              | (?: adapted | borrowed | taken | line | lines | passage | reading | excerpt | scene ) [ ]from
              | (?!quote[ ](?:is|comes|was)|music[ ]by){_WORKS} (?:[ ](?:is|was|are))? [ ](?:by|of|about|from)
              | (?: is | are | was ) [ ] (?:about|mostly) | (?:named|modell?ed)[ ]after | tribute[ ]to | homage[ ]to
              | (?<!would[ ])(?<!['’]d[ ])like | such[ ]as | think | [àa][ ]la | tickets[ ]to[ ]see
              | listen\w*[ ]to
              | admires? | quoting | read | reading | watch(?:ed|ing)? | president | senator | minister | king | queen
              | (?: famous | favou?rite | legendary | celebrity | late | hero | idol ) [^.!?\n]{{0,25}}?
            ) (?<!should[ ]read) (?<!to[ ]read) [ ] \Z"""
)
# A firm's history and backers, and the people of other firms: "our investors include ", "the founder of Acme, ".
_THIRD_PARTY_BEFORE = deferred(
    r"""\b (?: (?: investors? | funded | advis[eo]rs | ventures | capital | series[ ][a-d] | founders
                 | founded(?:[ ]in[ ]\d+)?[ ]by ) \b (?:[^.!?\n]|(?<=dr)\.)*
             | (?: founder | creator | ceo | inventor | author | head | home ) [ ]of
               (?![ ](?:our|my|the|this)\b) (?:[ ][\w&'’-]{1,20}){0,3} ,?[ ]
             | (?: competitor | rival | predecessor | neighbou?r | (?:previous|former|last|other)[ ]\w+(?:er|or|ant) )
               ,?[ ]
           ) \Z"""
)
_BEFORE_ANOTHERS_NAME = (_THING_BEFORE, _READER_BEFORE, _CITED_BEFORE, _THIRD_PARTY_BEFORE)
# "Steve Jobs and ", which gives the next name the standing of the first.
LISTED_AFTER = deferred(r",?[ ](?:and|or)[ ] | ,[ ]")

# What shows a person where the name itself does not: "signed by ", " will call".
_PERSON_BEFORE = deferred(
    r"""(?: \b (?: (?:name|care|work|behalf|favou?r|diary|calendar|attention)[ ]of
                 | (?!(?:of|and|or|are)\b)[a-z]{2,16} )
          | (?P<mark> [:,©–—] | [ ]- | [.!?] | \A ) ) [ ]?["“]? \Z"""
)
_END_OF_A_CLAUSE = deferred(r"""["”]? (?: \.(?!\.) | [!?] | \s*\Z | ,[ ][a-z] | ['’]s[ ] | [ ]/ )""")
_PERSON_AFTER = deferred(
    r"""[ ] (?: will | would | can | could | has | had | is | was | does | did | should | must | who | himself | herself
              | personally | said | sent | took | made | wrote | paid | met | came | left | won | [a-z]{2,12}ed
              | (?:want|need|ask|run|own|like|prefer|say|work|send|charge|arrive|accept|agree|recommend)s )
        (?:n?['’]t)? \b
        | ,[ ]who | ['’]s[ ]name"""
)
_ENGLISH = deferred(
    r"""\b (?: the | to | for | is | and | of | by | with | you | your | please | has | have | be | on | our | my
             | from | it | at | as | can | could | would | should | we | this | that | if | are | she | he
             | name(?![ ]hidden) | thanks ) \b"""
)
_REACH = 80


def is_someone_elses(text: str, start: int, end: int) -> bool:
    """Return True if the words around the name give it to the reader's side, a thing or a public figure."""
    lead = text[max(0, start - _REACH) : start]
    if text.startswith(("'s name", "’s name"), end) and lead.endswith(" in "):
        return False
    return bool(
        _THING_AFTER().match(text, end)
        or _READER_AFTER().match(text, end)
        or (_ADDRESSED().match(text, end) and _SENTENCE_START().search(lead))
        or any(pattern().search(lead) for pattern in _BEFORE_ANOTHERS_NAME)
    )


def stands_as_a_person(view: Traced, start: int, end: int) -> bool:
    """Return True if the words stand where a person's name would, in English. German nouns have capitals too."""
    text = view.lowered
    lead = text[max(0, start - _REACH) : start]
    if not (_ENGLISH().search(text, max(0, start - _REACH), end + _REACH) or lead.endswith(": ")):
        return False
    if _PERSON_AFTER().match(text, end):
        return True
    cue = _PERSON_BEFORE().search(lead)
    return cue is not None and (cue["mark"] is None or _END_OF_A_CLAUSE().match(view.text, end) is not None)
