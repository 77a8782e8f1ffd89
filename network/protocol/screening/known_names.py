"""Lists of names, in lower case and without accents. A name need not be listed, but one that is needs a weaker cue."""

from .lexicon import word_set

GIVEN_NAMES = word_set("""
    aaron abdul abdullah abena abigail ada adam aditi aditya adrian adriana agata agnes agnieszka ahmad ahmed ahmet
    aidan aiko aisha ajay akira alan alberto alejandra alejandro aleksander aleksandra alessandra alessandro alex
    alexander alexandra alexandre alexei alfonso ali alice alicia alina alison amanda amara amelia amelie amin amina
    amir amit amy ana ananya anders andre andrea andreas andrei andres andrew andrzej andy angela angelo anika anil
    anita anja anjali ann anna anne anneke annika anthony anton april antoine antonia antonio aoife arash arjun arthur
    arturo asha ashley astrid aurora ava aylin ayse ayumi barbara bart bartosz beatrice beatriz ben benedict benjamin
    bernard beth bianca bilal bill birgit bjorn bob bogdan boris brenda brendan brian bridget bruce bruno caleb callum
    camila camille carl carla carlo carlos carmen carol carolina caroline catarina catherine cecilia celine charles
    charlie charlotte chen chiara chidi chinedu chloe chris christian christina christine christoph christopher ciara
    claire clara claudia colin connor cristina cynthia dan dana daniel daniela danielle daria darius dave david dean
    deborah deepa deepak denis denise dennis derek diana diane diego dimitri dimitris divya dmitri dmitry dominic
    dominika donna dorota douglas duncan dylan eduardo edward efua eleanor elena eleni eli elias elif elin elisa
    elisabeth elise eliza elizabeth ella ellen elodie emeka emil emilia emilio emily emma emmanuel emre enrique eric
    erik erika erin esra esther ethan eva evan evelyn ewa fabian fabio faisal farah farid fatima fatma federico felipe
    felix fernanda fernando filip finn fiona florence florian frances francesca francesco francis francisco francois
    frank fred frederik freya gabriel gabriela gareth gary gavin gemma geoffrey george georgia gerald giorgos giovanni
    giulia giuseppe gloria goran gordon grace graham greg gregory greta guillaume gustavo hamza hana hanna hannah hans
    harriet harry haruka haruto hassan heather hector heidi helen helena helene henri henrik henry hina hiro hiroshi
    holly hugh hugo hussein ian ibrahim ida ifeoma igor ilya imani imogen imran ines ingrid irene irina iris isaac
    isabel isabella isabelle ivan ivana jack jacob jacqueline jacques jaime jakob jakub jamal james jamie jan jana
    jane janet jasmine jason javier jean jeff jennifer jenny jens jeremy jesse jessica ji-ho ji-woo jill jim joan
    joana joanna joao joe joel johan johanna johannes john jon jonas jonathan jordan jorge jose josef joseph josh
    joshua joy joyce juan judith julia julian julie julien julio jun jurgen justin kai kamal kamala karen karim karin
    karina karl karolina katarzyna kate katharina katherine kathryn katie katrin kavita keiko keith kelly ken kenji
    kenneth kevin khalid kieran kim kiran kirsten klara klaus kofi kristin kristina krzysztof kwame kyle lakshmi lara
    lars laura lauren laurent layla lea leah lee leila lena leo leon leonardo li liam lily lin lina linda linh lisa
    lorenzo louis louise luca lucas lucia lucy luis luisa lukas luke lydia madeleine magda magdalena magnus mahmoud
    maja malik manuel mara marc marcel marcin marco marcos marcus marek margaret margot maria mariam marian mariana
    marie marina mario marisol mark marko markus marta martha martin martina mary maryam mateo mateusz mathieu matt
    matteo matthew matthias max maxime maya meera megan mehdi mehmet mei melanie melissa mia michael michal michel
    michelle miguel mikael mike mikhail mikko milan milena min min-jun ming minh mira miriam mohamed mohammad mohammed
    molly monica monika morgan moses muhammad murat mustafa nadia nancy naoko naomi nasser natalia natalie natasha
    nathalie nathan neha neil ngozi nguyen niamh nicholas nick nicola nicolas nicole niels nigel nikhil niklas nikola
    nikolai nikos nils nina noah noor nora nuno oksana olaf oleg olena olga oliver olivia olivier omar oscar oskar
    owen pablo paola paolo pascal patricia patrick paul paula paulo pavel pawel pedro penelope per peter petr petra
    phil philip philippa philippe pierre pieter piotr pooja pradeep priya rachel radu rafael rahul raj rajesh ralph
    ramon rania raquel rashid raul ravi raymond rebecca renata rene reza ricardo richard rita rob robert roberta
    roberto robin rodrigo roger rohan roman rosa rose ross ruben rui ruth ryan sabine sakura sally salma sam samantha
    samir samira samuel sandeep sandra sanjay sanna santiago sara sarah satoshi scott sean sebastian selin seo-yeon
    sergei sergey sergio shannon sharon shirin silvia simon simone sinead siobhan sipho sofia sonia sophia sophie
    soren stefan stefano stella stephanie stephen steve steven stuart sunil sunita suresh susan susanne sven svetlana
    sylvia takashi tamara tanya tara tariq taro tatiana teresa tereza tess tessa thabo thandi thandiwe theo theresa
    thomas tiago tim timothy tina tobias tom tomas tomasz tommaso tony tran tunde tyler ursula valentina valerie
    vanessa vera veronica victor victoria vijay vikram viktor vincent vivian vladimir walter wang wanjiru wei wendy
    will william wojciech wolfgang xavier xin yan yara yasmin yosef youssef yui yuki yulia yuri yusuf yvonne zainab
    zara zeynep zhang zoe zofia zoltan
""")
# Public figures, placeholders, and firms that bear a person's name.
WELL_KNOWN = word_set("""
    abraham_lincoln ada_lovelace agatha_christie alan_turing albert_einstein alexander_hamilton alexander_mcqueen
    alfa_romeo alfred_hitchcock amelia_earhart amy_winehouse andy_warhol angela_merkel anne_frank annie_leibovitz
    ansel_adams anthony_bourdain antoni_gaudi aretha_franklin ariana_grande arne_jacobsen arnold_schwarzenegger
    aston_martin audrey_hepburn barack_obama beatrix_potter benjamin_franklin benjamin_moore bernie_sanders
    betty_crocker bill_clinton bill_gates billie_eilish billie_holiday billy_joel bob_dylan bob_marley bob_ross
    bobbi_brown boris_johnson brad_pitt brene_brown britney_spears bruce_lee bruce_springsteen bruno_mars
    calvin_klein carl_jung carl_sagan carl_zeiss carolina_herrera cath_kidston celine_dion charles_darwin
    charles_de_gaulle charles_dickens charles_eames charles_schwab charlie_brown charlie_chaplin charlotte_tilbury
    che_guevara christian_dior christopher_columbus christopher_nolan claude_monet clint_eastwood coco_chanel
    cristiano_ronaldo dalai_lama dale_carnegie dan_brown daniel_kahneman david_attenborough david_beckham david_bowie
    david_hockney david_lloyd diego_maradona dieter_rams dolly_parton donald_trump donna_karan dua_lipa
    duke_ellington dwayne_johnson ed_sheeran eddie_bauer edgar_allan edward_jones elizabeth_arden ella_fitzgerald
    elon_musk elton_john elvis_presley emily_dickinson emma_watson emmanuel_macron eric_clapton ernest_hemingway
    estee_lauder ethan_allen fannie_mae florence_nightingale frank_gehry frank_lloyd frank_sinatra franz_kafka
    fred_perry freddie_mac freddie_mercury frida_kahlo gabriel_garcia george_clooney george_michael george_orwell
    george_washington giorgio_armani gordon_ramsay grant_thornton greta_thunberg gustav_klimt hans_zimmer
    harley_davidson harry_potter harry_styles haruki_murakami harvey_nichols hayao_miyazaki helly_hansen
    henri_matisse henry_ford herman_miller hillary_clinton hugo_boss indiana_jones isaac_newton jack_daniels jack_ma
    jackie_chan jackson_pollock james_bond james_brown james_clear james_dyson jamie_oliver jane_austen jane_doe
    jane_goodall jeff_bezos jeff_koons jennifer_lopez jensen_huang jim_beam jimi_hendrix jimmy_choo jo_malone
    joe_biden joe_rogan johann_sebastian john_coltrane john_deere john_doe john_hancock john_lennon john_lewis
    john_williams johnnie_walker johnny_cash johnny_depp johns_hopkins julia_child julia_roberts julius_caesar
    justin_bieber justin_trudeau kamala_harris kanye_west karl_lagerfeld karl_marx kate_moss kate_spade keanu_reeves
    keir_starmer kim_kardashian kobe_bryant kylian_mbappe lady_gaga larry_page laura_ashley le_corbusier lebron_james
    leo_tolstoy leonard_cohen leonardo_da_vinci leonardo_dicaprio les_paul levi_strauss lewis_carroll lewis_hamilton
    linus_torvalds lionel_messi louis_armstrong louis_vuitton ludwig_van mahatma_gandhi malala_yousafzai
    malcolm_gladwell marc_jacobs marco_polo marcus_aurelius margaret_atwood margaret_thatcher maria_montessori
    mariah_carey marie_curie marie_kondo marilyn_monroe mario_kart mark_twain mark_zuckerberg martha_stewart
    martin_luther_king martin_scorsese mary_berry mary_kay mary_poppins massimo_dutti max_mara maya_angelou
    mercedes_benz merrill_lynch meryl_streep michael_jackson michael_jordan michael_kors michelle_obama mick_jagger
    mickey_mouse miles_davis morgan_freeman morgan_stanley mother_teresa muhammad_ali napoleon_bonaparte
    narendra_modi neil_armstrong neil_gaiman neiman_marcus nelson_mandela nigella_lawson nikola_tesla nina_simone
    novak_djokovic oprah_winfrey oscar_wilde pablo_picasso paul_graham paul_mccartney paul_smith paulo_coelho
    peter_drucker peter_pan peter_rabbit peter_thiel philip_morris pope_francis quentin_tarantino rafael_nadal
    ralph_lauren ray_charles raymond_james richard_branson roald_dahl robert_frost robin_hood robin_williams
    roger_federer rolls_royce ronald_reagan rosa_parks ryan_reynolds salvador_dali sam_altman santa_claus sara_lee
    satya_nadella serena_williams seth_godin sherlock_holmes sherwin_williams sheryl_sandberg sigmund_freud
    simon_sinek simone_biles stanley_kubrick stella_artois stella_mccartney stephen_hawking stephen_king steve_jobs
    steve_madden steve_wozniak steven_spielberg stevie_wonder sundar_pichai taylor_swift ted_baker thomas_cook
    thomas_edison thomas_jefferson tiger_woods tim_burton tim_cook tim_ferriss tim_hortons tina_turner tom_brady
    tom_cruise tom_ford tom_hanks tommy_hilfiger toni_morrison tony_robbins tory_burch travis_perkins usain_bolt
    vera_wang victor_hugo victoria_beckham vincent_van_gogh virginia_woolf vivienne_westwood vladimir_putin
    volodymyr_zelensky walt_disney warren_buffett wes_anderson whitney_houston will_smith william_hill william_morris
    william_shakespeare williams_sonoma winston_churchill wolfgang_amadeus xi_jinping yayoi_kusama yotam_ottolenghi
    yves_saint zaha_hadid
""")
# Places that could be taken for people.
PLACES = word_set("""
    abu_dhabi addis_ababa ann_arbor baton_rouge belo_horizonte bora_bora buenos_aires burkina_faso chiang_mai
    costa_brava costa_rica dar_es el_paso el_salvador gran_canaria ho_chi hong_kong kuala_lumpur la_paz machu_picchu
    milton_keynes monte_carlo notre_dame nova_scotia palo_alto papua_new phnom_penh porto_alegre puerto_rico
    punta_cana rio_de rio_grande sao_paulo saudi_arabia sierra_leone sierra_nevada sri_lanka taj_mahal tamil_nadu
    tel_aviv uttar_pradesh
""")
# Words that begin or end the name of a place, an institution or a trade, and seldom a person's.
PLACE_WORDS = word_set("""
    abbey academy airport arena arms bakes bar barbers bay beach bistro boulevard boutique builders building campus
    canyon carpentry catering cathedral ceramics chapel city cleaning close coast construction cottage county couture
    crescent decorating deli district drive electrical electrics events falls festival fitness florist flowers fort
    garage gardens harbor harbour heights highway house inn island islands isle jewellery jewelry joinery junction
    landing landscapes landscaping library lodge mall manor memorial mount mountain opticians palace parkway
    photography pier place plaza plumbing port pottery quay ranch removals resort roofing room salon solicitors spa
    springs stadium tailoring terrace theater theatre town valley villa village vineyard weddings wharf winery yoga
""")
# Surnames that are everyday words too.
WORDLIKE_SURNAMES = word_set("""
    baker banks barber bell bishop bond booth brewer brooks burns carter chambers cole cooper day dyer farmer fields
    fisher fletcher foster fowler gardener gates gill gray grey hall hart hunter knight lane miller mills nash parker
    porter potter reed shepherd slater smith sparks swan tanner turner wade walker walsh waters watts weaver webb
    wells wheeler white woods wright
""")
