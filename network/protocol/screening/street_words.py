"""The words that addresses around the world are made of, in lower case and without their dots."""

from .lexicon import word_set

PLAIN_STREETS = "street st avenue ave road rd boulevard blvd crescent terrace mews parkway pkwy"
OTHER_STREETS = """lane ln drive dr court ct place pl way close square sq gardens grove row circle cir highway hwy
                   trail plaza quay wharf parade alley cres broadway"""
VAGUE_STREETS = "park hill walk loop green view rise gate path run pike heights ridge point end yard fields vale"

# With a name and a number, one of these is enough.
STREETS = word_set("""
    ul ulica ulice ulici ulitsa vulytsia aleja aleje osiedle náměstí nám námestie třída nábřeží cesta trg utca út útja
    körút krt tér köz rakpart sétány iela bulvāris gatvė prospektas prospekt pereulok tänav mnt maantee puiestee pst
    katu polku kuja gata gatan gade vej vei veien väg vägen plads allé strada bulevardul calea aleea șoseaua soseaua
    intrarea splaiul piața bulevar caddesi cad cd sokak sokağı sok bulvarı mahallesi mah küç küçəsi odos leoforos οδός
    λεωφόρος λεωφ πλατεία ул улица вул вулиця проспект просп пр-т пер переулок провулок бул бульвар шоссе наб
    набережная площадь алл аллея rua avenida avda travessa alameda praça praceta rodovia estrada ladeira viela beco
    calle carrera cra calzada callejón cerrada privada jirón pasaje transversal circuito prolongación andador paseo
    carretera rue chemin impasse jalan jln jl lorong persiaran lebuh gg soi thanon đường phố marg chowk salai chome
    chōme esplanade laneway expressway freeway turnpike causeway
""")
# Before a name, these are as sure.
LEADING_STREETS = word_set("""avenue boulevard av bd plac pl pr al os largo quadra vereda viaduto viaducto ruta drumul
                              gang seksyen hẻm ngõ ш пр пл шосе узвіз площа""")
# These have other meanings too.
POSSIBLE_STREETS = LEADING_STREETS | word_set(f"""
    {PLAIN_STREETS} {OTHER_STREETS} {VAGUE_STREETS} approach arcade bay beach bend bluff branch bridge brook burg
    bypass camp canyon cape chase circuit circus cliff common corner course cove creek crest cross crossing crossroad
    dale dam divide downs estate extension fall ferry field flat ford forest forge fork fort garden gateway glade glen
    harbor harbour haven hollow inlet island isle junction key knoll lake land landing light link lock lodge mall
    manor meadow mill mission motorway mount mountain neck orchard outlook oval overpass pass passage pine plain port
    prairie promenade quadrant ramp ranch rapid reach rest retreat river roadway route shoal shore skyway spring spur
    station strand stream summit throughway trace track trafficway tunnel underpass union valley viaduct village ville
    vista well wood wynd nagar colony layout enclave vihar bagh ganj bazar bazaar gali society apartments residency
    towers taman kampung barangay brgy subdivision centre center curve via viale corso camino ronda cours quai platz
    straße strasse str weg plein straat g u sk tee tie plass torg ring diagonal eje retorno vila jardim conjunto setor
    pot breg vrh put obala ქ
""")
# Endings of one-word street names: "Storgatan", "Mannerheimintie".
STREET_ENDINGS = tuple(
    word_set("""
    gatan vägen gränd stigen torget gränden veien vegen gaten gata stien bakken plassen svingen gade vej vejen stræde
    vænget torv katu ntie kuja polku vegur braut stræti stígur -ro -gil -daero -dori -chome
""")
)
POSSIBLE_ENDINGS = tuple(
    word_set("""
    straße strasse str gasse weg allee ring damm straat laan plein gracht singel kade dreef baan hof steeg boulevard
    bulevardi tie tori kaari ranta rinne vei veg väg backen lia åsen jordet vollen kroken parken stranda vika ská cká
    ní icza iego ého ova ová ové eva ska cka owa ная ская ου ης ων ας
""")
)

# Parts of a building. With a street and its number, one of the first list is enough.
UNITS = word_set("""apt apartment suite ste flat apto apartamento depto dpto departamento piso appt appartement
                    wohnung daire kv кв квартира lok lgh bldg h.no hno interior edif oficina""")
POSSIBLE_UNITS = word_set("""
    unit floor fl level room block blk building house plot villa shop door lot tower wing sector phase stand erf
    office studio local casa torre int puerta andar sala bloco lote bureau étage bât etage stiege
    top bus kat ap bl sc et m к корп стр оф district ward zone
""")
NUMBER_SIGNS = word_set("no nr nº n° n núm num número numero # № д дом буд số αρ")
PARTICLES = word_set(
    "de del della dei di da das do dos du des la le las los el al van von der den am an im na nad pod y e"
)
# A number after one of these counts or ranks something.
NUMBERED_THINGS = word_set("""
    chapter section page step sprint series version figure table item part week day year round grade class type model
    tier stage fortune formula invoice order ticket issue episode season volume question option task rule iso rfc
    claude booth hall terminal platform pod slide q usd eur gbp chf aud inr jpy sek nok dkk pln gb tb mb pm cet utc
    gmt vat id
""")

WESTERN_CITIES = """london manchester birmingham leeds glasgow edinburgh bristol toronto vancouver montreal montréal
    ottawa new_york brooklyn chicago boston seattle austin denver portland san_francisco los_angeles berlin hamburg
    münchen munich köln cologne frankfurt stuttgart wien amsterdam rotterdam utrecht paris lyon marseille madrid
    barcelona valencia sevilla roma rome milan milano torino napoli firenze"""
# Countries and large cities. A name of several words is known by one of them.
PLACES = word_set(f"""
    {WESTERN_CITIES} usa uk uae kingdom states england scotland wales ireland canada australia zealand germany
    deutschland austria österreich switzerland schweiz france belgium netherlands nederland luxembourg spain españa
    portugal italy italia greece cyprus malta poland polska czechia czech slovakia hungary slovenia croatia serbia
    bosnia bulgaria romania ukraine russia россия belarus estonia latvia lithuania finland sweden sverige norway norge
    denmark danmark iceland greenland turkey türkiye georgia armenia kazakhstan israel jordan lebanon arabia emirates
    qatar kuwait oman bahrain iran iraq egypt morocco algeria tunisia nigeria ghana kenya uganda tanzania ethiopia
    rwanda senegal africa india pakistan bangladesh nepal lanka china taiwan japan korea vietnam thailand malaysia
    singapore indonesia philippines mexico méxico brazil brasil argentina chile colombia peru perú uruguay paraguay
    bolivia ecuador venezuela panama dublin lisbon lisboa porto vienna zürich zurich geneva brussels antwerp prague
    praha brno bratislava budapest warsaw warszawa kraków krakow vilnius riga rīga tallinn helsinki stockholm göteborg
    malmö oslo bergen copenhagen københavn aarhus reykjavík reykjavik athens αθήνα thessaloniki istanbul ankara izmir
    sofia bucharest bucurești belgrade zagreb ljubljana kyiv київ moscow москва petersburg aviv jerusalem dubai dhabi
    doha riyadh jeddah amman beirut cairo casablanca tunis lagos abuja accra nairobi harare lusaka kigali kampala
    johannesburg pretoria durban mumbai delhi bengaluru bangalore chennai hyderabad kolkata pune karachi lahore dhaka
    colombo beijing shanghai shenzhen kong taipei tokyo osaka kyoto yokohama seoul busan hanoi minh bangkok lumpur
    jakarta manila sydney melbourne brisbane perth auckland wellington paulo janeiro aires santiago bogotá bogota
    medellín lima quito montevideo cdmx guadalajara monterrey
""")
PLACE_ENDINGS = ("-ku", "-shi", "-cho", "-gu", "-dong", "-si", "-ken", "-machi")
