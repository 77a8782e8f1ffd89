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
    abraham_lincoln ada_lovelace alan_turing albert_einstein andy_warhol angela_merkel barack_obama bill_gates
    bob_dylan calvin_klein charles_darwin charles_dickens charles_schwab christian_dior cristiano_ronaldo
    david_attenborough david_beckham david_bowie donald_trump elon_musk emmanuel_macron frank_sinatra frida_kahlo
    george_orwell gordon_ramsay greta_thunberg harry_potter harry_styles henry_ford herman_miller hugo_boss
    isaac_newton jack_daniels james_bond jamie_oliver jane_austen jane_doe jeff_bezos joe_biden john_deere john_doe
    john_lennon john_lewis leonardo_da_vinci lionel_messi louis_vuitton marie_curie marie_kondo mario_kart mark_twain
    mark_zuckerberg martin_luther_king michael_jackson michael_jordan michael_kors michelle_obama morgan_stanley
    nelson_mandela nikola_tesla oprah_winfrey oscar_wilde pablo_picasso paul_graham paul_mccartney peter_drucker
    ralph_lauren richard_branson roger_federer sam_altman santa_claus satya_nadella serena_williams sherlock_holmes
    stephen_king steve_jobs sundar_pichai taylor_swift thomas_cook tim_cook tom_cruise tom_hanks tommy_hilfiger
    vincent_van_gogh walt_disney warren_buffett william_shakespeare winston_churchill
""")
