"""Weighted phrases that tell a buyer from a seller or a bystander. Words in capitals stand for the lists below."""

SURE, STRONG, FAIR, WEAK = 8.0, 3.0, 2.0, 1.0

WORDS = {
    "WHO": r"""(?:some(?:one|body)|any(?:one|body)|whoever|person|people|freelancers?|contractors?
                |consultants?|experts?|specialists?|professionals?|pros?|agenc(?:y|ies)|studios?|firms?
                |vendors?|suppliers?|devs?|co-?founders?|cto|cfo|dba|sre|admins?|architects?|analysts?
                |assistants?|accountants?|attorneys?|coach(?:es)?|chefs?|leads?|interns?|talent|staff|hands
                |\w{0,9}(?:work|develop|engine|design|programm|writ|keep|manag|teach|train|lawy|graph|build|mak|test|market
                |read|paint|plumb|join|carpent|garden|compos|produc|research|review|interpret|record|model+
                |sing|play|cater|plann|advis|recruit|weld|clean|driv|roof|upholster|jewell?|pott|bind|bak|print
                |fitt|install|restor|tun|index|cod|hack|maintain)ers?|(?:edit|tut|translat|illustrat|animat
                |narrat|audit|advis|act|instruct|administrat|survey|solicit|collaborat|tail|decorat|direct
                |coordinat|operat|fabricat|conservat|facilitat|ment|supervis)ors?|\w{3,}(?:ists?|icians?
                |smiths?))""",
    "GAP": r"(?:[^\s.?!]+(?:\.\w+)*[ ]){0,6}?",
    "ME": r"(?:i|we)",
    "MONEY": r"(?:[$€£][ ]?\d[\d,.]{0,12}k?|\d[\d,.]{0,12}k?[ ]?(?:usd|eur|gbp|chf|dollars|euros|pounds|[$€£]))",
    "WORK": r"""(?:work|clients?|customers|gigs?|projects?|commissions?|roles?|jobs?|positions?|opportunit(?:y
                |ies)|contracts?|employment|students|pupils|internships?|challenges?|engagements?|bookings
                |referrals)""",
    "SEEK": r"""(?:look(?:ing)?[ ]for|seek(?:s|ing)?|search(?:ing)?[ ]for|in[ ](?:search|need)[ ]of|hoping
                [ ](?:for|to[ ]find)|trying[ ]to[ ]find|on[ ]the[ ](?:hunt|lookout)[ ]for|in[ ]the[ ]market
                [ ]for|shopping[ ]for|hunting[ ]for)""",
    "HIRE": r"""(?:hire|pay(?![ ]attention)|commission|engage|appoint|retain|outsource|subcontract|contract
                |employ|recruit|book|bring[ ](?:in|on)|farm[ ]out|hand[ ](?:\w+[ ]){0,3}(?:off|over))""",
    "START": r"(?:^|(?<=[.?!:|][ ]))",
}

ASKING = {
    SURE: [
        r"seeking[ ]freelancers?\b|[\[(]\s?(?:hiring|task|paid|job)\s?[\])]|^hiring\s?[:|!-]",
    ],
    STRONG: [
        r"\A(?:ask[ ]hn:[ ])?(?:can|could|does)[ ]\w+[ ](?:recommend|know|suggest)[ ]an?[ ](?:\w+[ ]){0,2}WHO\b",
        r"""\b(?:we(?:'re|[ ]are)|i(?:'m|[ ]am)|\w+[ ]is|now)[ ](?:\w+ly[ ]|also[ ]|still[ ])?(?:hiring
            |recruiting|engaging|commissioning)\b""",
        r"""\b(?:want|wants|like|love|need|needs|wish|wishes|looking|ready|happy|glad|willing|prepared|hoping
            |keen|time|plan|intends?|rather|agreed|decided|going)[ ](?:to[ ])?(?:\w+ly[ ]|just[ ])?HIRE\b""",
        r"""\b(?:will|'ll|'d|would|can|gladly|happily)[ ](?:\w+ly[ ])?(?:pay|commission|hire)\b|\bwe[ ]pay\b
            |\bpays[ ]MONEY""",
        r"\bSEEK[ ]GAP WHO\b",
        r"\bWHO[ ](?:is[ ])?(?:wanted|needed|required|sought)\b|^wanted\b\W+GAP WHO\b",
        r"""\b(?:requests?|calls?|invitations?)[ ](?:for|to)[ ](?:proposals?|quot\w+|tenders?|bids?|pitch\w*)
            |\brf[pq]\b|expressions?[ ]of[ ]interest|invites[ ](?:\w+[ ])?(?:proposals|bids|tenders|quot
            |applications)""",
        r"""\bbount(?:y|ies)\b|^(?:paid|funded|sponsored)\b[\w ]{0,20}:|\(paid\)|MONEY[ ]reward|\bpaid
            [ ](?:task|gig|work|job|role|engagement|project|contract|position|commission|opportunity)""",
        r"""\b(?:recommend|refer|know|knows|suggest|introduce|recommendations?[ ]for|referrals?[ ](?:to|for)
            |introductions?[ ]to|intros?[ ]to|names[ ]of|point[ ](?:me|us)[ ](?:to|at))[ ]GAP WHO\b[^.!]*\?""",
        r"\b(?:where|how)[ ](?:do|can|would|should)[ ](?:i|we|you|one)[ ](?:find|hire|get)[ ]GAP WHO\b",
    ],
    FAIR: [
        r"\b(?:locations?|openings|positions|roles)\s?:|\bmultiple[ ](?:roles|positions|openings)|^apply\b",
        r"""(?<!you[ ])(?<!who[ ])(?<!that[ ])\b(?:needs?|needing|wants?|requires?|could[ ](?:really[ ])?use
            |(?:'m|'re|am|are|START)[ ]?after|(?:'d|would)[ ](?:like|love))[ ](?!to\b)GAP WHO\b""",
        r"\b(?:need|want|like)[ ]to[ ](?:find|get)[ ]GAP WHO\b",
        r"^wanted\b|\bhelp[ ]wanted\b|\b(?:SEEK|needs?)[ ](?:some[ ]|professional[ ]|outside[ ])?help\b",
        r"START(?:ME[ ]|(?:our|my)[ ]\w+[ ])?(?:\w+ly[ ])?needs?[ ](?:an?|our|my|some)\b[^?\n]{0,200}?(?:[.!]|$)",
        r"\bwho[ ](?:can|could|would|should|do|did|does|have|has|makes|wants)\b[^.!]*\?",
        r"""\b(?:our|my|the|a|have|has|got|small|some|there's|there[ ]is)[ ](?:\w+[ ])?(?:budget|funding
            |grant)\b|\bbudget(?:ed|:|[ ](?:is|of|around|about|up[ ]to|for|approved))|\bset[ ]aside\b|\bhas
            [ ](?:approved|put[ ]up)\b""",
        r"""\b(?:send|email|mail|dm|share|include|reply[ ]with|with|submit|message|attach|show)[ ](?:me[ ]|us
            [ ])?(?:your|a|an|some|two|three)?[ ]?(?:\w+[ ])?(?:cvs?|r[eé]sum[eé]s?|portfolios?|rates?|quotes?
            |samples?|(?:show)?reels?|demos?|clips|proposals?|estimates?|availability|bids?|auditions?)\b""",
        r"""\b(?:quotes?|portfolios?|proposals?|bids?|applications?|samples|reels?|rates?|names|introductions
            |referrals|tenders|cvs?)\b[\w ,]{0,25}\b(?:welcome|please|close[sd]?|due|invited|to[ ]\S+@)""",
        r"""\b(?:to|please|and|can)[ ]apply\b|\bapply[ ](?:at|here|by|via|to|online|now|with|through|on
            |directly)\b|\bapply:|\bapplicants?\b|\b(?:careers?|jobs?|hiring|recruiting)[@./]|/(?:careers?
            |jobs?)\b""",
        r"""\bjoin[ ](?:us|our|the|a)\b|\bopen[ ](?:positions|roles)\b|\bthe[ ](?:role|job|position|gig
            |assignment)[ ](?:is|involves)\b|\bideal[ ]candidate|\b(?:responsibilities|requirements
            |qualifications)\b""",
        r"""\byou(?:'ll|'d|[ ]will|[ ]would)[ ](?:be[ ]\w+ing|own|work|build|lead|join|write|design|help|take
            |maintain|handle|run|create|\w+[ ]our)\b""",
        r"""\b(?:experience|\w+)[ ](?:is[ ])?(?:essential|a[ ]must|a[ ]plus|preferred)\b|\bexperience[ ](?:is
            [ ])?(?:required|needed)|\bmust[ ](?:have|be[ ]able|know|hold|carry)\b""",
        r"""(?<!we[ ])(?<!i[ ])(?<!get[ ])(?<!ve[ ])(?<!had[ ])\bpaid\b(?![ ](?:for|off|plan|version|tier
            |MONEY))|\bwhat[ ]would[ ]you[ ]charge|\bname[ ]your[ ](?:price|rate)|\binvoice[ ](?:me|us)
            |\b(?:sent|send[ ](?:me|us))[ ](?:an|the|your)[ ](?:invoice|bill)|\bgoing[ ]rate""",
        r"\bif[ ](?:that|this)(?:'s|[ ]is|[ ]sounds[ ]like)[ ]you\b|\bis[ ](?:that|this)[ ]you\?",
        r"""\A[^\n.?!]{0,60}\b(?:freelance|contract|interim|part-time|full-time|fractional|temporary|senior
            |remote)\b[^\n.?!]{0,60}$""",
    ],
    WEAK: [
        r"MONEY|\b(?:fee|retainer|salary|equity|compensation|stipend|honorarium|day[ ]rate|hourly|fixed[ ]price)\b",
        r"\b(?:contractor|freelancer|consultant)s?\b|\b(?:contract|engagement)\b",
        r"\A[^\n.?!]{0,50}\bWHO\b[^\n.?!]{0,70}$",
        r"\b(?:some(?:one|body)|whoever|WHO)[ ](?:to|who[ ](?:can|could|will|knows))\b",
        r"""\b(?:our|my)[ ]\w+(?:[ ]\w+)?[ ]needs?\b|\bME[ ](?:\w+[ ])?(?:need|want|require)\b|\bSEEK\b
            |\bneeds?[ ]\w+ing\b""",
        r"""\b(?:dm|message|email|contact|ping|write[ ]to)[ ](?:me|us)\b|\bget[ ]in[ ]touch|\bin[ ](?:my
            [ ])?(?:profile|bio)\b|\b(?:inbox|dms)[ ](?:is[ ]|are[ ])?open|\S@\w""",
        r"\b(?:on-?site|remote|hybrid|full[- ]?time|part[- ]?time|visa|(?:hours?|days?)[ ](?:a|per)[ ]week)\b",
    ],
}

OFFERING = {
    SURE: [
        r"""seeking[ ]work\b|[\[(]\s?(?:for[ ]hire|offer)\s?[\])]|^for[ ]hire\b|willing[ ]to[ ]relocate\s?:
            |\#(?:opentowork|hireme|forhire|getfedihired[ ]me)""",
    ],
    2 * STRONG: [
        r"""\b(?:SEEK|open[ ]to|available[ ]for|taking[ ](?:on[ ])?|accepting|room[ ](?:\w+[ ]){0,3}for|space
            [ ]for)[ ]?(?:(?:a|an|my|our|some|new|more|next|first|few|one|two|three|junior|senior|remote
            |freelance|contract|consulting|part-time|full-time|paid|small|long-term|short|additional|extra
            |interesting|or|and)[ ]){0,5}(?:(?!to\b|for\b|who\b|someone\b|help\b|with\b)\w+[ ]){0,2}WORK\b(?!
            [ ](?:manager|WHO|support|success|lead))""",
        r"""\bhire[ ](?:me|us)\b|\bwhy[ ](?:hire|choose)\b|\bcommissions?[ ](?:are[ ])?open|\b(?:any(?:one
            |body)|who(?:'s|[ ]is))[ ]hiring\b|\blook[ ]no[ ]further""",
        r"""\bif[ ]you[ ](?:know|hear[ ]of)[ ](?:\w+[ ]){1,2}(?:who|that)?[ ]?(?:needs?|needing|looking|hiring
            |wants?)""",
        r"""\bSEEK[ ]GAP(?:teams?|compan(?:y|ies)|startups?|founders|agencies|business(?:es)?|authors|owners
            |brands|couples|families|organi[sz]ations|people|shops)[ ](?:that|who)[ ](?:need|want|could[ ]use
            |would[ ]like)""",
    ],
    STRONG: [
        r"\bWHO[ ](?:here|for[ ]hire|available)[,.!:]|\bopen[ ](?:for|to)[ ]work\b",
        r"""START(?:need|want|looking[ ]for|struggling|tired[ ]of|do[ ]you[ ]need|does[ ]your|is[ ]your|are
            [ ]you|got)\b[^.?!\n]*\?(?![^\n]*\b(?:any(?:one|body)|recommend))""",
        r"""\b(?:i(?:'m|[ ]am)|we(?:'re|[ ]are)|now|currently)[ ](?:\w+[ ])?(?:available|booking|scheduling
            |free[ ]from)\b|\b(?:have|got)[ ]GAP(?:availability|capacity|openings|slots?|spots?|(?:weeks?
            |days?)[ ]free)\b|\b(?:slots?|spots?|places)[ ](?:left|open|available|free)""",
        r"""\b(?:my|our)[ ](?:rates?|portfolio|cv|r[eé]sum[eé]|(?:show)?reel|services|prices|diary)\b
            |\b(?:r[eé]sum[eé](?:/cv)?|portfolio|cv)\s?:[ ]?(?:http|www|\w+\.)""",
        r"""\b(?:book|schedule|request|get)[ ](?:a|your)[ ](?:free[ ])?(?:\w+[ ])?(?:call|quote|consultation
            |session|demo|audit|slot)\b|\bfree[ ](?:consultation|quote|trial|estimate|sample|first|intro)""",
        r"""\b(?:i|we)[ ]can[ ]help\b|\blet[ ](?:me|us|\w+[ ]\w+)[ ](?:help|handle|take|look[ ]after
            |do)\b[^.]*\byour\b|\bfor[ ]a[ ]living\b""",
        r"""\blaid[ ]off\b|\blayoffs\b|\bmade[ ]redundant|\b(?:gone|going|went)[ ](?:freelance|independent
            |solo)|\bgraduating\b|\bwork[ ]has[ ]dried""",
        r"\b(?:from|starts?[ ]at|starting[ ]at)[ ](?:MONEY|\d+[ ](?:a|per)\b)|\bi[ ]charge\b",
    ],
    FAIR: [
        r"""\b(?:i|we)(?:'ll|[ ]will|[ ]can)?[ ](?!need|want|pay|like|love|value|review|read|cover|look|hope
            |expect)\w+[ ](?:\w+[ ])?your\b""",
        r"""\b(?:i|we)[ ](?:offer|speciali[sz]e|take[ ]on)\b|\bif[ ]you(?:'d|'re|[ ]would|[ ]are)?[ ](?:need
            |like[ ]a[ ]hand|want|looking[ ]for)\b""",
        r"\b(?:i[ ]have|i've[ ]got|with|after|START)[ ]?(?:\d+\+?|\w+)[ ]years[ ](?:of|as|in|at|\w+ing)\b",
    ],
}

REPORTING = {
    SURE: [
        r"""\b(?:position|role|job|gig|vacancy|post|this|it)[ ](?:is|has[ ]been|was)[ ](?:now[ ])?(?:filled
            |taken)\b|[\[(](?:filled|closed|solved|claimed)[\])]|^filled\b|\bno[ ]longer[ ](?:looking|hiring
            |need|accepting)|\bno[ ]more[ ](?:dms|applications|emails)|\b(?:bounty|applications?)[ ](?:is|are
            |has[ ]been|have|was)[ ](?:now[ ])?(?:closed|claimed|paid|awarded)""",
    ],
    STRONG: [
        r"""\b(?:ME|and|finally|already)(?:'ve|[ ]have)?[ ](?:\w+ly[ ]|just[ ]|already[ ])?(?:hired|paid
            |commissioned|picked|chose|chosen|appointed|brought[ ]in|went[ ]with|ended[ ]up|found[ ](?:some|a
            [ ]|an[ ]|our|one))""",
        r"""\b(?:how[ ]to|when|before|tips[ ](?:for|on)|guide[ ]to|should[ ]you|why[ ]you)[ ](?:\w+
            [ ]){0,3}(?:hir(?:e|ing)|choos(?:e|ing)|commission(?:ing)?|brief)\b|\bin[ ]this[ ](?:guide|article
            |post|episode)|\bwhat[ ]does[ ]GAP cost""",
        r"""\b(?:survey|study|report|analysts?)[ ]GAP(?:finds|found|says|shows|suggests)\b|\baccording[ ]to\b
            |\b(?:were|was)[ ](?:SEEK|hiring)""",
        r"""\bsteps[ ]to[ ]reproduce|\btraceback\b|\bexpected(?:[ ]behaviou?r|:)|\bwhat[ ]am[ ]i[ ](?:missing
            |doing[ ]wrong)|\bquick[ ](?:one|question)\b|\b(?:unpaid|volunteers?[ ](?:wanted|needed)|no
            [ ]budget|can't[ ](?:pay|afford))""",
    ],
    FAIR: [
        r"""\bhow[ ](?:do|can|should)[ ](?:i|we|you)[ ](?!find|hire|get[ ]GAP WHO)|\A(?:ask[ ]hn:[ ])?(?:how
            [ ](?:i|we|to)|why|what|which)\b""",
        r"""\b(?:recommend|recommendations?[ ]for|SEEK|best|which|what|good)[ ](?:(?!WHO\b)[\w-]+
            [ ]){0,3}(?:books?|courses?|tools?|librar(?:y|ies)|software|tutorials?|resources|advice|opinions
            |tips|feedback|alternatives?)\b(?![ ](?:WHO|\w+[ ]WHO))""",
        r"\b(?:it|this|them)[ ](?:my|our)sel(?:f|ves)\b|\byou[ ](?:don't[ ])?need\b",
    ],
}

ABOUT_THE_WORK = r"""\b(?:SEEK|hiring|needs?|roles?|positions?|experience[ ](?:in|with)|stack|skills|technologies
    |the[ ](?:job|work|task)|you(?:'ll|'d|[ ]will|[ ]would)|we[ ]use|wish|want[ ]to|(?:develop
    |engine|design|programm|writ)ers?|freelancers?|contractors?)\b"""
