"""Word lists that tell a name from an ordinary word where a capital letter cannot."""

from newsroom.evidence.numerals import spellings
from newsroom.evidence.sentences import word_set
from newsroom.evidence.words import stem

# Words that often open a sentence or fill a headline. One that is missing here costs a false alarm.
_ORDINARY = """
    aboard abroad according accuse across act action activist add additional administration adult advance
    advice advise affect afterward afterwards age agency agent ago agree ahead aid aide aim air aircraft airline
    airport alarm alert ally almost alone along alongside already although altogether always amid among amount
    analysis analyst anger animal announce annual another answer anybody anyone anything apart appeal approval
    approve area arm army around arrest arrive article ask asset attack attempt attend attorney audit author
    authority average avoid await award away baby back bad bail ballot ban bank base battle beat become begin
    behind beside besides best better beyond bid big bill billion blame blast blaze block board boat body bomb
    bond boost border born boss boy break bridge bring budget build built bus business buy buyer call campaign
    cancel candidate car care cargo carry case cash cast catch caught cause ceasefire celebrate central chain
    challenge change chaos charge check chief child children choose church citizen city civil civilian claim
    clash class clear client climate climb close club coach coast cold collapse come comment commission
    committee community company compare concern condition confirm conflict consumer contact contest continue
    contract control cost council count country county couple court cover crack crash create crew crime crisis
    critic cross crowd crude cure current customer cut damage danger data date day dead deadline deal death
    debate debris debt decade decide decision decline deep defeat defence defend defense deficit delay delegate
    deliver demand deny deputy design despite detail detect die director disaster disease dispute district dive
    doctor document dog doubt dozen draft draw drive driver drone drop drought drug due early earlier earn ease
    east economy edge education effect effort either elect election else elsewhere emergency employee end
    energy engine engineer enjoy enough enter entire entry episode escape essential estimate even event ever
    every everybody everyone everything evidence except exit expand expect expert explain export extend extra
    eye face fact factory fail failure fall family fan far fare farm farmer fast father fatal fear federal fee
    feel fell ferry field fight figure file film final finance find fine finish fire firefighter firm first fish
    fix flag flee fleet flight flood fly focus follow food force forecast foreign forget former forward found
    fraud free freeze freight fresh friend front fuel full fund funeral furthermore future gain game gap gas get
    girl give given global go goal gold good goods got government grab grant great ground group grow growth
    guard guest guide guilty gun gunman half halt hand harbor harbour hard head headline health hear heat heavy
    held help hence hike high hire history hit hold home hope hospital host hotel hour house household however
    huge human hundred hurt ice idea ill illness image impact import important include income increase indeed
    independent index industry inflation information initial injure injury inmate inquiry inside instead
    insurance interest international investor issue jail job join journal judge jump jury justice keep key kid
    kill know known labor labour lack land large last late later latest launch law lawmaker lawsuit lawyer lay
    lead leader leak learn least leave led left legal less letter level life lift light like likewise limit
    line link list little live loan local lock long look lose loss lost lot love low made mail main major make
    man manage many map margin market mask mass match maybe mean meantime meanwhile measure media medic medical
    meet member men merge message migrant military million mine minister minor minute miss mission model money
    month moreover morning mother move multiple murder music name nation national near nearby need neighbor
    neighbour neither net network never nevertheless new news next night nobody nominee none nonetheless normal
    north note nothing notice nuclear number numerous nurse offer office officer official often oil old one
    ongoing online open opinion opponent option order others otherwise outage outbreak outlet output outside
    overall overnight overseas owner pact panel paper parent park parliament part party pass passage passenger
    past patient pause pay peace people per perhaps person personnel phone photo pick pilot place plan plane
    plant play player plea plead please pledge plenty plot plunge plus point police policy political poll poor
    port post power prepare present press pressure prevent previous price primary prior prison private probe
    problem process produce product profit program programme progress project promise property proposal
    prosecutor protect protest prove public pull pupil push put quake quarter question quit quite race raid rail
    rain raise rally ran range rank rare rate rather reach read reader ready real reason rebel rebound recall
    receive recent record recover reform refugee refuse regardless region reject relative release relief remain
    remove renew rent reopen repair repeat replace reply report request rescue research reserve resident resign
    respond response rest restaurant restore result resume retail retire return reveal revenue review right rise
    risk rival river road rocket role roll room rose round route row rule run rush safe safety sailor salary
    sale satellite save saw scale scene school science score sea search season seat second secret sector secure
    security see seek seen seize sell send senior sent separate series serve service session set settle several
    severe shake share sharp shift ship shock shoot shop short shortage shot show shut sick side sign signal
    similar since single sink site situation size slam slash slide slip slow slump small smoke snow soar social
    soldier some somebody someone something sometimes son soon source south space spark speak special speech
    speed spend spike split spokesman spokesperson spokeswoman sponsor spot spread staff stage stake stall stand
    start state station stay steel step stick still stock stop store storm story street strike strong struggle
    student study subscribe subsequent success sue suffer suit summary summer summit supply support surge
    surprise survey survive survivor suspect suspend sweep switch system tackle take talk tap target tariff tax
    teacher team tech technology teen tell temperature tens term test text thank therefore thing think third
    though thought thousand threat threaten throughout throw thus ticket tie time today together told toll
    tomorrow tonight took top total tough tour tourism toward towards town track trade traffic train transport
    travel treat trend trial trip troop trouble truce truck trust try tumble turn turnout twice unable unclear
    unemployment union unit university unless unlike unveil update urge use user usual vaccine value various
    vehicle verdict vessel veteran veto via victim victory video view village violence virus visit visitor
    voice volume volunteer vote voter vow wage wait wake walk walkout want war warn watch water wave way weak
    weapon weather website week weekend weigh welcome well went west whatever whenever whereas whoever whole
    wide wife wildfire win wind winner winter withdraw within without witness woman women won word work worker
    world worry worse worst worth wound write wrong year yes yesterday young youth
"""
ORDINARY_STEMS = frozenset(map(stem, _ORDINARY.split()))
ORDINARY_ENDINGS = tuple(
    "ally tely ntly usly sly tly dly rly ely gly ing ed tion sion ment ness ship ance ence ity ogy ism ical "
    "ional ous ive able ible ful less tions sions ments ists ants ents ials ians ators ctors ees ies ures "
    "ives ances ences ships ings kers ters ners pers lers cers sers zers iers yers hers mers gers".split()
)

# They go with a name without being part of it. Whether they fit is for the other layers to say.
TITLES = word_set("""
    mr mrs ms miss dr doctor prof professor sir dame lord president vice prime minister chancellor sen senator
    rep representative congressman congresswoman gov governor mayor secretary speaker leader chair chairman
    chairwoman chief executive officer director general gen judge justice attorney king queen prince princess
    pope capt captain sgt sergeant lt lieutenant col colonel rev former inc corp co ltd jr sr st ceo tv gdp
    am pm ok
""")

SAME_NAME = spellings("""
    us: us usa america american americans united_states; uk: uk britain british briton britons united_kingdom;
    eu: eu european_union; un: un united_nations; gop: gop republican republicans; france: france french;
    netherlands: netherlands dutch; spain: spain spanish; greece: greece greek; denmark: denmark danish;
    poland: poland polish; ireland: ireland irish; scotland: scotland scottish; wales: wales welsh;
    england: england english; switzerland: switzerland swiss; norway: norway norwegian; sweden: sweden swedish;
    finland: finland finnish; turkey: turkey turkish; thailand: thailand thai; portugal: portugal portuguese;
    philippines: philippines philippine filipino; afghanistan: afghanistan afghan afghans;
    germany: germany german germans; lebanon: lebanon lebanese; belgium: belgium belgian;
    democrat: democrat democrats democratic dems; congress: congress congressional; islam: islam islamic;
    california: california calif; florida: florida fla; massachusetts: massachusetts mass;
    department: department dept; kenya: kenya kenyan; peru: peru peruvian
""")

SPEECH_VERBS = word_set("""
    said says say told tells added adds wrote writes stated states explained warned warns argued argues asked
    replied declared insisted noted tweeted posted announced claimed called described sagte sagt erklärte
    betonte schrieb dijo afirmó déclaré dit
""")
NEGATIONS = word_set("not no never cannot nicht kein keine keinen nie pas jamais nunca não non")
