"""Word lists that tell a name from an ordinary word where a capital letter cannot."""

from newsroom.evidence.numerals import spellings
from newsroom.evidence.sentences import word_set
from newsroom.evidence.words import stem

# Words that often open a sentence or fill a headline. One that is missing here costs a false alarm.
_ORDINARY = """
    aboard abortion abroad abuse accept access accident according account accuse acquire across act action
    activist actor add additional administration admit adopt adult advance advice advise affect afterward
    afterwards age agency agent ago agree ahead aid aide aim air aircraft airline airport alarm alert allege
    allow ally almost alone along alongside already although altogether always ambulance amid among amount
    analysis analyst anger animal announce annual another answer anybody anyone anything apart app appeal
    apply approval approve area arm army around arrest arrive article aside ask asset asylum athlete attack
    attempt attend attorney auction audit author authority auto autumn avalanche average avoid await award
    away baby back backlash bad bail ballot ban bank bankruptcy base battery battle beach bear beat become
    begin behind benefit beside besides best bet better beyond bid big bill billion bird blackout blame blast
    blaze blizzard block blood blow blunder board boat body bomb bond book boost booster border born boss box
    boy boycott brace brand breach break bridge brief bring broad budget build built burn bus business buy
    buyer cabinet cable call camera camp campaign cancel cancer candidate cap capital capsule capture car
    carbon care career cargo carrier carry case cash cast catch cattle caught cause ceasefire celebrate
    central chain challenge change chaos charge cheap check cheer chief child children chip choice choose
    church cite citizen city civil civilian claim clash class clean clear client climate climb clinch clinic
    close club coach coal coast cold collapse collect college combat come comment commission commit committee
    community commuter company compare complete computer concern concert condemn condition confirm conflict
    construction consult consumer contact container contest continue contract control convict convoy core
    coronavirus corporate cost council count counter country county coup couple court cover crack crackdown
    crane crash create credit creditor crew crime cripple crisis critic crop cross crowd crude cruise crush
    curb cure curfew currency current customer cut cyber cyclone damage danger data date day dead deadline
    deal death debate debris debt decade decide decision decline deep defeat defence defend defense deficit
    defy delay delegate deliver demand democracy deny depart deputy design despite detail detain detect
    develop die dip diplomat direct director disaster discover disease dismiss display dispute disrupt
    district dive divide dock doctor document dog dollar domestic donor double doubt downturn dozen draft draw
    drill drink drive driver drone drop drought drug dry due dump earlier early earn earthquake ease east
    economy edge education effect effort either eject elect election electric else elsewhere email embassy
    emerge emergency emission employee employer end endorse energy engine engineer enjoy enough enter entire
    entry episode equity erupt escape essential estimate evacuate even event ever every everybody everyone
    everything evidence ex exam example except exchange exclusive exit expand expect expense expert expire
    explain explode export expose extend extra extreme eye face fact factory fail failure fake fall family
    famine fan far fare farm farmer fashion fast fatal father fault favor favour fear feature federal fee feel
    fell fellow ferry festival fever field fight figure file film final finance find fine finish fire
    firefighter firm first fish fix flag flee fleet flight flood flu fly focus follow food footage football
    force forecast foreign forest forget former forward fossil found founder fraud free freedom freeze freight
    fresh friend front frost fuel fugitive full fund funeral furthermore future gain gamble game gang gap gas
    gather gear gene get giant girl give given glitch global go goal gold good goods got government grab grain
    grant great grid grief grip grocery ground group grow growth guard guest guidance guide guilty gun gunman
    hack hail half halt hand hang harbor harbour hard harm harvest hate haul head headline health hear heart
    heat heatwave heavy held helicopter help hence hero hide high highway hike hint hire history hit hold
    holiday home homeless honor honour hope horse hospital host hostage hotel hour house household housing
    however huge human hundred hunt hurricane hurt ice idea ill illness image immigrant impact impeach import
    important impose improve incident include income increase indeed independent index indict industry infant
    infect inflation information initial injure injury inmate inquiry inside insider inspect instead insurance
    interest international internet invade invest investigate investor island issue jail job join joint
    journal journalist judge jump junior jury justice keep key kick kid kill know known labor labour lack land
    landmark landslide large last late later latest launch law lawmaker lawsuit lawyer lay layoff lead leader
    league leak learn least leave led left legal lend less letter level liberal life lift liftoff light like
    likewise limit line link list little live loan lobby local lock lockdown long look loom lorry lose loss
    lost lot love low luxury machine made mail main major make man manage mandate many map margin market mask
    mass massive match material maybe mean meantime meanwhile measure media medic medical medicine meet member
    memo men merge merger message metal migrant militant military milk million mine minister minor minute miss
    missile mission mix mobile model money monitor month moreover morning mortgage mother mourn move movie
    mull multiple murder museum music mystery name narrow nation national nationwide natural near nearby need
    negotiate neighbor neighbour neither net network never nevertheless new news next night nobody nominate
    nominee none nonetheless normal north note nothing notice nuclear number numerous nurse observe ocean
    offer office officer official offshore often oil old one ongoing online open operate opinion opponent
    oppose option orbit order organise organize others otherwise oust outage outbreak outcry outlet output
    outside overall overhaul overnight overseas oversight overturn owner pack pact pain pandemic panel panic
    paper pardon parent park parliament part party pass passage passenger passport past patient pause pay
    payload payment payroll peace penalty pension people per perhaps permit person personnel petition petrol
    phone photo pick pilot pipeline pitch place plan plane plant platform play player plea plead please pledge
    plenty plot plunge plus point poise poison police policy political poll pollution poor popular port post
    postpone poverty power praise predict pregnant prepare present press pressure prevent previous price
    primary prior prison privacy private prize probe problem process produce product profit program programme
    progress project promise promote prompt property proposal propose prosecute prosecutor protect protest
    prove public publish pull punish pupil purchase push put quake quarantine quarter question quick quiet
    quit quite race raid rail railway rain raise rally ran range rank rapid rare rate rather reach react read
    reader ready real reason rebel rebound rebuild recall receive recent recession record recover recruit
    reduce referendum reform refugee refuse regardless region regulate reimburse reject relative release
    relief religious remain remark remove renew rent reopen repair repeal repeat replace reply report
    represent request require rescue research reserve resident resign resist resolve respond response rest
    restaurant restore restrict result resume retail retailer retire retreat return reveal revenue reverse
    review revise revive rich ride right riot rip rise risk rival river road rock rocket role roll room rose
    round rout route row rule run runoff rural rush sack safe safety sailor salary sale sanction satellite
    save saw scale scam scandal scene schedule school science score scramble scrap screen scrub sea seal
    search season seat second secret sector secure security see seek seen seize sell send senior sent sentence
    separate series serve service session set settle several severe shake share shareholder sharp shed shelter
    shift ship shock shoot shooter shop short shortage shot show showdown shrink shut shutdown sick side siege
    sign signal similar since single sink site situation size skip slam slap slash sleep slide slip slow slump
    small smash smoke snap snow snub soar social software solar soldier solid some somebody someone something
    sometimes son soon sound source south space spark speak special speech speed spend spike spill split
    spokesman spokesperson spokeswoman sponsor spot spread spy squad stadium staff stage stake stall stand
    standoff star start startup state station stay steady steal steel stem step stick still stimulus stock
    stop store storm story strain strand strategy street stress strict strike strong struggle student study
    stumble stun subscribe subsequent subsidy success sudden sue suffer sugar suit summary summer summit
    supplier supply support surge surprise survey survive survivor suspect suspend sweep swing switch symptom
    system tackle take talk tank tanker tap target tariff tax taxpayer teacher team tear tech technology teen
    teenager tell temperature tens tension term terror test testify text thank theft therefore thing think
    third though thought thousand threat threaten throughout throw thus ticket tie tight time tip today
    together told toll tomorrow tonight took top tornado total touch tough tour tourism tout toward towards
    town toxic track trade traffic tragedy train transit transport trap travel treat treaty trend trial
    trigger trim trip troop trouble truce truck true trust try tsunami tumble tune tunnel turn turnout tweet
    twice typhoon unable unclear undo unemployment union unit university unless unlike unrest unveil update
    upgrade uphold upset urban urge use user usual utility vacancy vaccine value various vehicle verdict
    vessel veteran veto via victim victory video view village violate violence virus visa visit visitor voice
    volcano volume volunteer vote voter vow wage wait wake walk walkout want war warehouse warm warn warrant
    waste watch watchdog water wave way weak wealth weapon weather website week weekend weigh welcome well
    went west whatever wheat whenever whereas whistleblower whoever whole wide wife wild wildfire win wind
    winner winter wipe withdraw within without witness woman women won word work worker workforce world
    worldwide worry worse worst worth wound wreck write wrong year yes yesterday young youth
"""
ORDINARY_STEMS = frozenset(map(stem, _ORDINARY.split()))
_ENDINGS = """
    ally tely ntly usly sly tly dly rly ely gly ing ed tion sion ment ness ship ance ence ity ogy ism ical
    ional ous ive able ible ful less tions sions ments ists ants ents ials ians ators ctors ees ies ures ives
    ances ences ships ings
"""
ORDINARY_ENDINGS = tuple(_ENDINGS.split())

# They go with a name without being part of it. Whether they fit is for the other layers to say.
TITLES = word_set("""
    mr mrs ms miss dr doctor prof professor sir dame lord president vice prime minister chancellor sen senator
    rep representative congressman congresswoman gov governor mayor secretary speaker leader chair chairman
    chairwoman chief executive officer director general gen judge justice attorney king queen prince princess
    pope capt captain sgt sergeant lt lieutenant col colonel rev former inc corp co ltd jr sr st ceo tv gdp
    county city province am pm ok phd q&a id ids
""")

SAME_NAME = spellings("""
    us: us usa america american americans united_states; uk: uk britain british briton britons united_kingdom;
    eu: eu european_union; un: un united_nations; gop: gop republican republicans; france: france french;
    netherlands: netherlands dutch; spain: spain spanish; greece: greece greek; denmark: denmark danish;
    poland: poland polish; ireland: ireland irish; scotland: scotland scottish; wales: wales welsh;
    england: england english; switzerland: switzerland swiss; norway: norway norwegian;
    sweden: sweden swedish; finland: finland finnish; turkey: turkey turkish; thailand: thailand thai;
    portugal: portugal portuguese; philippines: philippines philippine filipino;
    afghanistan: afghanistan afghan afghans; germany: germany german germans; lebanon: lebanon lebanese;
    belgium: belgium belgian; democrat: democrat democrats democratic dems; congress: congress congressional;
    islam: islam islamic; california: california calif; florida: florida fla;
    massachusetts: massachusetts mass; department: department dept; kenya: kenya kenyan; peru: peru peruvian
""")

SPEECH_VERBS = word_set("""
    said says say told tells added adds wrote writes stated states explained warned warns argued argues asked
    replied declared insisted noted tweeted posted announced claimed called described sagte sagt erklärte
    betonte schrieb dijo afirmó déclaré dit
""")
FINITE_VERBS = SPEECH_VERBS | word_set("""
    is was has had will would did does held won lost took made gave met led left sent saw got began became
    paid sold bought spoke kept broke fell rose
""")
NEGATIONS = word_set("not no never cannot nicht kein keine keinen nie pas jamais nunca não non")
