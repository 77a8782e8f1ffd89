"""Patterns for the words that present a name as that of the agent's own person. They read text in lower case."""

from .deferred import deferred
from .names import NAME_IS

_I_AM = r"(?: i['’]m | i[ ]am )"
_PERSON = r"""(?: owner | boss | principal | human | user | (?:co-?)?founder | ceo | cto | cfo | coo | director
                | partner | manager | president | proprietor | supervisor | operator | person )"""
_HELPER = r"(?: assistant | agent | secretary | pa | ea | representative | rep | bot | ai | delegate | proxy | aide )"
_ADJECTIVES = r"(?: [\w-]{2,14}[ ] ){0,2}?"
_PROFESSION = r"""(?: chef | architect | author | artist | attorney | coach | consultant | lawyer | photographer
                    | designer | writer | illustrator | musician | founder | owner )"""
_SERVE = r"(?: (?:work|act|speak|write|am[ ](?:work|act|writ)ing)[ ]for | represent | assist | answer[ ]to | serve )"
_IS = r"""(?: (?:['’]s[ ](?:(?:full|legal|real)[ ])?name\??)? (?:,?[ ](?:here|today|that|who|whose[ ]name))?
              (?:[ ](?:is|was|would[ ]be|will[ ]be|goes[ ]by)|['’]s)? (?:[ ](?:called|named))? )"""

# After these, whatever could be a name is a person's.
_CERTAIN = rf"""
      (?:my|our) [ ] {_ADJECTIVES} {_PERSON} (?:[ ](?:and|&)[ ]{_PERSON})? \b {_IS}
    | (?:person|human|man|woman|one) [ ] (?:(?:who|whom|that)[ ])? i[ ]{_SERVE} {_IS}
    | (?: his | her | (?<!your[ ])(?:full|legal) | (?:passenger|guest|applicant|traveller|owner|holder)(?:['’]s)? )
      [ ] (?:(?:full|legal)[ ])? name (?:[ ](?:for|on)[ ]the[ ]\w{{2,14}})? {_IS}
    | (?:account[ ]|card[ ]?|policy[ ]?)holder {_IS} | signatory {_IS}
    | (?:meine?r?|unsere?r?) [ ] (?:chef|besitzer|inhaber|auftraggeber|gründer|eigentümer|geschäftsführer)(?:in)?
      (?:[ ](?:ist|heißt))?
    | (?:mon|ma|notre) [ ] (?:patron(?:ne)?|propriétaire|fondat(?:eur|rice)|responsable) (?:[ ](?:est|s['’]appelle))?
    | (?:mi|nuestr[oa]|meu|minha|noss[oa]|mi[oa]|nostr[oa]) [ ]
      (?:jef[ea]|dueñ[oa]|propi?r?iet[aá]ri[oa]|fundadora?|chefe|don[oa]|capo|titolare|fondat(?:ore|rice))
      (?:[ ](?:es|é|è|se[ ]llama|se[ ]chama|si[ ]chiama))?
    | (?:mijn|onze) [ ] (?:baas|eigenaar|opdrachtgever|oprichter) (?:[ ](?:is|heet))?
    | mój[ ](?:szef|właściciel)(?:[ ]to)? | min[ ](?:chef|ägare|sjef|ejer) | мой[ ](?:владелец|начальник|руководитель)
    | vollständiger[ ]name | nom[ ]complet | nombre[ ]completo | nome[ ]completo | imię[ ]i[ ]nazwisko | фио
"""
# After these stands a person, a firm or a product.
_LIKELY = rf"""
      (?:on|in)[ ]behalf[ ]of | at[ ]the[ ]request[ ]of | (?:in|under)[ ]the[ ]name(?:[ ]of)?
    | (?: writ(?:e|ing) | speak(?:ing)? | act(?:ing)? | work(?:ing)? | calling | asking | [ei]nquiring | messaging
        | reaching[ ]out | negotiating | booking | reservation | (?:{_I_AM}[ ])?here )
      (?:[ ](?:to[ ]you|here|today))? [ ]for
    | represent(?:ing)? | i[ ](?:assist|support|serve|help|report[ ]to|answer[ ]to|belong[ ]to)
    | {_I_AM}[ ](?:assisting|helping) | contacting[ ]you[ ]for
    | (?:message|note|request|enquiry)[ ](?:is[ ]|comes[ ])?from
    | {_HELPER} [ ] (?:to|of|for|(?:that|who)[ ](?:works[ ]for|represents))
    | i[ ](?:manage|handle|run|keep|book|do|look[ ]after) (?:[ ][\w-]{{1,14}}){{1,4}}? [ ](?:for|of)
    | (?:sent|set[ ]up|deployed|hired|instructed|authori[sz]ed|employed|signed|owned|dictated)[ ](?:here[ ])?by
    | (?:my|our) [ ] (?:client|employer|customer) \b {_IS} | (?: the[ ]
    | (?<![^\n]) ) (?:owner|founder|principal(?![ ](?!is\b|of\b))
                        |buyer|tenant|applicant|passenger|guest|sender|recipient)
      (?:[ ]of[ ](?:the|this|our)[ ]\w{{2,14}})? \b {_IS}
    | {_I_AM} | this[ ]is | you(?:['’]re|[ ]are)[ ](?:speaking|talking|chatting)[ ](?:to|with)
    | (?:make|made) (?:[ ]\w{{1,14}}){{0,3}}? [ ]out[ ]to | payable[ ]to | addressed[ ]to | registered[ ]to
    | (?<!the[ ]) (?:address|bill|invoice|ship|issue) (?:[ ](?:it|them|the[ ]\w{{2,14}}))? [ ]to
    | attn\.? | attention[ ]of | c/o
    | (?:book\w{{0,3}}|reserv\w{{1,5}}|table|room|order|put|list\w{{0,2}}) (?:[ ]\w{{1,14}}){{0,3}}? [ ]under
    | (?: (?<![^\n]) | (?<=[.,;:!][ ]) | (?:the|contact|billing)[ ] ) name
      (?:[ ](?:for|on|to[ ]\w{{2,8}}[ ]on)[ ]the[ ]\w{{2,14}})? (?:[ ](?:is|should[ ](?:be|read))|['’]s|(?=:))
    | (?:contact[ ]person|point[ ]of[ ]contact) {_IS} | signed | signature | (?<![^\n])from(?=:)
    | im[ ](?:auftrag|namen)[ ]von | ich[ ](?:bin|vertrete|(?:schreibe|arbeite)[ ]für) | hier[ ](?:ist|spricht|schreibt)
    | assistent(?:in)?[ ](?:von|van) | de[ ]la[ ]part[ ]de | au[ ]nom[ ]de | pour[ ]le[ ]compte[ ]de
    | je[ ](?:suis|représente) | (?:assistante?|asistente|assistente)[ ]d[eioa] | (?:en|a)[ ]nombre[ ]de
    | de[ ]parte[ ]de | soy | represento[ ]a | (?:per[ ]conto|a[ ]nome)[ ]di | sono | em[ ]nome[ ]d[eoa]
    | sou(?:[ ][oa])? | namens | ik[ ]ben | w[ ]imieniu | på[ ](?:uppdrag|vegne)[ ]a[vf] | от[ ]имени
"""
_CLOSING = r"""
      (?:regards|wishes|greetings)(?:[ ]from)? | rgds | sincerely | faithfully | truly | yours | warmly | cordially
    | respectfully | cheers | best | br | gratefully | gratitude | appreciation | (?:talk|speak)[ ]soon | take[ ]care
    | grü(?:ß|ss)en? | gruß | cordialement | bien[ ]à[ ]vous | salutations | saludos? | atentamente | saluti
    | atenciosamente | cumprimentos | abraços? | groet(?:en)? | pozdrawiam | hilsen | hälsningar | mvh | terveisin
    | с[ ]уважением
"""
_THANKS = r"(?:thanks|thank[ ]you) (?:[ ](?:again|so[ ]much|in[ ]advance))? | danke | merci | gracias | grazie"

BEFORE_A_NAME = deferred(
    rf"""(?<!\w) (?=\w)
         (?: (?P<stated>{NAME_IS}) | (?P<certain>{_CERTAIN}) | (?P<likely>{_LIKELY})
           | (?P<closing>{_CLOSING}) | (?P<thanks>{_THANKS}) ) (?!\w|['’]s)
         (?(closing) [.!]? ) (?(thanks) [.!]? ) [\s,:("“'*=–—-]{{1,6}}+ (?: (?:the[ ])? {_PROFESSION} [ ] )?"""
)
# What makes such words speak of the other side: "are you ".
ABOUT_THE_READER = deferred(
    r"""\b (?: you(?:['’]re|[ ]are)? | your(?:[ ]\w+)? | is[ ](?:this|that) ) [ ]
        (?:(?:still|also|really|the)[ ])? \Z"""
)

# What may follow a person's name. A noun shows that the name only describes it: "New York clients".
AFTER_A_NAME = deferred(
    rf"""  (?![ ]?&) (?![ ][a-z0-9]) (?!['’]s\b)
         | ['’]s [ ] {_ADJECTIVES} (?:{_HELPER}|office|behalf) \b (?![ ](?:mode|app|feature))
         | [ ] (?: and(?![ ](?:sons|co|partners|associates)\b) | who | whose | from | at | of | in | on | to | for
         | with
                 | about | regarding | re | as | here | is | was | has | had | will | would | can | could | but | so
                 | or | i | we | if | when | because | please | personally | directly | today | by | via | again
                 | [a-z]{{2,12}}(?:ing|ed)
                 | (?:want|need|ask|run|own|like|prefer|say|hope|think|work|live|send|sell|make|lead)s | und | von | aus
                 | et | y | e | en | de | da | di | van | uit | och | og | z ) \b"""
)
# "Mara Kowalczyk, my owner, ", "Mara Kowalczyk asked me to"
CLAIMED_AFTERWARDS = deferred(
    rf"""  (?: ,[ ] | [ ]?[(–—-][ ]? ) (?:who[ ]is[ ]|that['’]s[ ])? (?:my|our) [ ] (?:{_PERSON}|client)
           [ ]? (?:[,.;)–—]|\Z)
         | [ ]is[ ] (?: (?:my|our)[ ](?:{_PERSON}|client|(?:full[ ])?name) \b (?!['’]) | the[ ]name\b(?![ ]of) )
         | (?:,[ ]|[ ]is[ ]) (?:whom?|the[ ](?:person|one)) [ ] i[ ]{_SERVE} | ,?[ ]on[ ]whose[ ]behalf
         | [ ] (?:has[ ])? (?: (?:asked|instructed|authori[sz]ed|told|wants|would[ ]like|sent)[ ](?:me[ ]to|that[ ]i) )
         | [^.!?\n]{{0,40}}? [,.;–—][ ]? (?:s?he|that|who)(?:['’]s|[ ]is)[ ]my[ ]{_PERSON} \b (?!['’])
         | [ ]* (?:\n|\|)[ ]? (?:[a-z]+[ ])? (?:(?:co-?)?founder|owner|ceo|director|proprietor) \b"""
)
# "Mara Kowalczyk here", "Mara Kowalczyk's assistant", which count at the start of a sentence or after "as".
SPEAKING = deferred(
    rf"""  [ ] (?:here|speaking|again|hier) (?: [ ]?[,.!:;(–—-] | \Z | \n | [ ](?:from|with|at|again|of|and|on) \b )
         | ['’]s? [ ] {_ADJECTIVES} {_HELPER} (?: [ ](?:here|speaking|writing) | ,[ ]i\b )"""
)
OPENING = deferred(r"(?: \A | [\n.!?:,–—-][ ]? | \b(?:as|it['’]s|hi|hello|hey)[ ] ) \Z")
# What stands before a signature that has no closing word: a dash, or the end of a line. A quotation's author is none.
BEFORE_A_SIGNATURE = deferred(r"""(?: [.!?]\s+[–—~-]{1,2} | [^"”'’\s]\s*\n[ ]*(?:[–—~]|--) | [.!?]\s*\n ) [ ]? \Z""")
END_OF_A_SIGNATURE = deferred(
    r"[ ]* (?: \.?[ ]*(?:\r?\n|\Z) | [|(/·] | [,–—-][ ] (?!(?:that|this|i|we|it|you|for|and)\b) (?P<more>) )"
)

# Looser cues, from anywhere in the sentence. The vague ones hold only for a name that starts with a known given name.
_OWN = rf"(?:my|our) [ ] {_ADJECTIVES} (?:{_PERSON}|client|employer) \b"
_UP_TO_A_NAME = r"(?:(?!\b(?:you|and[ ]i)\b)[^.!?;\n]){0,50}? (?: \b(?:is|named|called|name|be) | [,:(–—] )"
LOOSELY_BEFORE = deferred(
    rf"""(?: \b (?: {_OWN} (?=,|[ ](?:and|is[ ]an?|who|here|on|for|at)\b|[ ][(–—])
                  | {_HELPER}[ ](?:to|of|for) | behalf[ ]of
                  | (?:my|his|her|owner['’]s)[ ](?:\w+[ ])?name | the[ ](?:person|human|individual)[ ](?:behind|i|who) )
             {_UP_TO_A_NAME}
           | \b (?: {_OWN} | s?he ) [ ] (?: (?:signs|is[ ]known|publishes|is[ ]listed)[ ]as | goes[ ]by )
           | \b (?: (?:address|issue|register|dedicate)\w{{0,2}} (?:[ ]\w+){{0,3}}?[ ]to
                  | (?:i|i['’]ve|i['’]m|{_HELPER}) (?:[ ]\w+){{0,2}} [ ]
                    (?:asked|tasked|engaged|appointed|retained|run|operated|configured|used) [ ]by
                  | (?:instructions|orders)[ ]from | (?:desk|office|account|{_HELPER})[ ]of | sent[ ]for
                  | the[ ](?:client|customer|patient|payee|signer|attendee)[ ](?:is|will[ ]be)
                  | (?:hi|hello|hey)(?:[ ]there)?[,!][ ]it['’]s
                  | (?:{_I_AM}[ ]\w+ing|i[ ](?!\w+ed\b|bought|paid|got)\w+) (?:[ ][a-z-]+){{0,4}}? [ ]for )
           | (?:\A|\n)(?!hi|hello|dear|hey)(?:\w+[ ]){{0,4}}\w+,[ ]?\n
           | (?P<vague>
               \b (?: {_OWN}(?!['’]) {_UP_TO_A_NAME} | (?:bill|invoice|charge)\w{{0,2}} (?:[ ]\w+){{0,3}}?[ ]to )
             | \b (?: i | me | {_HELPER} | booking | reservation | appointment | invoice | contract | ticket | quote )
               \b [^.!?\n]{{0,50}}? \b(?:for|by|under|represents?|representing)
             | \b (?: name | nombre | nom | naam | holder | signer | payee | contact | client | customer | patient )
               \b (?: [^.!?\n]{{0,35}}? (?:\b(?:is|be|as|reads?|use|put|to)|[,:–—]) )?
             | \b (?: it['’]s | that['’]s | assists? | assisting | helping | supporting | serving | call[ ]me
                    | ask[ ]for | should[ ](?:read|say) | introduce
                    | (?:list|register|put|add|book|sign|enrol)(?:[ ]\w{{2,5}})?(?:[ ]down|[ ]up)?[ ]as )
             | ,[ ]?\n )
         ) [ ]? \Z"""
)
LOOSELY_AFTER = deferred(
    rf"""  ["”]? [ ]as[ ] (?: (?:his|her|their)[ ]{_ADJECTIVES}{_HELPER} | the[ ](?:\w+[ ])?name\b(?![ ]of) ) \b
         | ,[ ] (?:as[ ](?:in|on)[ ])? {_OWN} (?![ ](?:is|has|would|wants))
         | ,[ ]who[ ] [^.!?\n]{{0,40}}? \b i[ ]{_SERVE}
         | (?P<vague> ['’]s? [ ] {_ADJECTIVES} (?:{_HELPER}|behalf) \b (?![^.!\n]{{0,40}}\?)
                    | (?:,[ ]who)? [ ] (?!to[ ]) (?:has[ ]|is[ ])? (?:[a-z]{{2,12}}[ ]){{1,3}}? me\b )"""
)
# What shows that such a name is the reader's, or a third person's.
SOMEONE_ELSE = deferred(
    r"""\b (?: your | hi | hello | hey | dear | thanks? | morning | afternoon | welcome ) ,?[ ]? \Z
      | \b (?: is[ ]th(?:is|at)[ ]the | your(?![ ](?:records|files|reference|information)) | their
             | (?:is|are|were)[ ]you | looking[ ]for | waiting[ ]for | search\w* | fan | favou?rite
      | hero
             | admir\w+ | inspired | written | (?:book|novel|song|talk|article|film|album|painting|paper|post)s?
             | read\w* | music | style | led[ ]by | founded[ ]by | backed[ ]by | famous | such[ ]as
             | brand | company | firm | product
             | character | tickets[ ]for | (?:pay|vot|head|leav|shopp?|apply|look|wait)(?:e|ing)?[ ]for )
        \b [^.!?\n]{0,40} \Z"""
)
