"""The vocabulary of figures: number words, scales, units and hedges."""

from typing import Literal, TypeAlias

Hedge: TypeAlias = Literal["", "about", "over", "under"]


def spellings(table: str) -> dict[str, str]:
    """From "meaning: spelling spelling; ..." to each spelling's meaning. An underscore is a space."""
    rows = (row.split(": ", 1) for row in table.split(";"))
    return {word.replace("_", " "): key.strip() for key, found in rows for word in found.split()}


def _values(table: str) -> dict[str, float]:
    return {word: float(value) for word, value in spellings(table).items()}


CARDINALS = _values("""
    0: zero; 1: one; 2: two; 3: three; 4: four; 5: five; 6: six; 7: seven; 8: eight; 9: nine; 10: ten;
    11: eleven; 12: twelve; 13: thirteen; 14: fourteen; 15: fifteen; 16: sixteen; 17: seventeen; 18: eighteen;
    19: nineteen; 20: twenty; 30: thirty; 40: forty; 50: fifty; 60: sixty; 70: seventy; 80: eighty; 90: ninety
""")
ORDINALS = _values("""
    1: first; 2: second; 3: third; 4: fourth; 5: fifth; 6: sixth; 7: seventh; 8: eighth; 9: ninth; 10: tenth;
    11: eleventh; 12: twelfth; 13: thirteenth; 14: fourteenth; 15: fifteenth; 16: sixteenth; 17: seventeenth;
    18: eighteenth; 19: nineteenth; 20: twentieth; 30: thirtieth; 40: fortieth; 50: fiftieth; 100: hundredth
""")
FOREIGN_NUMBERS = _values("""
    2: zwei deux dois duas twee; 3: drei trois três drie; 4: vier quatre cuatro quattro quatro;
    5: fünf cinq cinco cinque vijf; 6: sechs seis zes; 7: sieben siete sette sete zeven;
    8: acht huit ocho oito; 9: neun nueve nove negen; 10: zehn diez dieci tien; 11: onze undici;
    12: zwölf douze doce dodici twaalf; 15: fünfzehn quinze quindici; 20: zwanzig vingt veinte vinte twintig;
    30: dreißig trente treinta trinta; 40: vierzig quarante cuarenta quaranta quarenta;
    50: fünfzig cinquante cincuenta cinquanta cinquenta; 100: hundert cien honderd; 1000: tausend duizend
""")
# These may stand behind a figure, but often mean something else, so they never count as one themselves.
LOOSE_NUMBERS = _values("""
    1: single once sole lone another ein eine einen einem einer un une uno una um uma een;
    2: both pair couple twice double doubled twin twins duo beide beiden dos due;
    3: trio triple tripled thrice tres tre; 4: quadrupled quartet; 6: sei; 7: sept; 8: otto; 9: neuf;
    10: decade dix dez; 11: elf; 12: doze; 14: fortnight; 15: quince; 20: venti; 100: century cent cento cem;
    1000: mil mille
""")
FRACTIONS = _values("2: half; 3: third thirds; 4: quarter quarters; 5: fifth fifths; 10: tenth tenths")
SCALES = _values("""
    12: dozen; 1e2: hundred; 1e3: thousand tausend mil mille mila тыс тысяч тысячи; 1e5: lakh; 1e7: crore;
    1e6: million millions millionen mio millón millones milione milioni milhão milhões miljoen mln mn млн
         миллион миллиона миллионов;
    1e9: billion bn bln milliard milliards milliarde milliarden mrd mil_millones miliardo miliardi bilhão
         bilhões mil_milhões miljard млрд миллиард миллиарда миллиардов;
    1e12: trillion tn trn billionen billón billones trilhão trilhões трлн
""")
SCALE_LETTERS = _values("1e3: k; 1e6: m; 1e9: b; 1e12: t")
HAN_DIGITS = _values("0: 〇 零; 1: 一; 2: 二 两 兩; 3: 三; 4: 四; 5: 五; 6: 六; 7: 七; 8: 八; 9: 九")
HAN_SCALES = _values("10: 十; 1e2: 百 백; 1e3: 千 천; 1e4: 万 萬 만; 1e8: 亿 億 억; 1e12: 兆 조")

CURRENCIES = spellings("""
    $: $ us$ usd dollar dollars dólar dólares dollari 美元 ドル 달러; €: € eur euro euros 欧元 ユーロ;
    £: £ gbp livres_sterling sterline 英镑; ¥: ¥ jpy cny rmb yen yuan 円 元; ₹: ₹ inr rs rupee rupees;
    CHF: chf franc francs franken; A$: a$ aud; C$: c$ cad; R$: r$ brl reais
""")
UNITS = CURRENCIES | spellings("""
    %: % ％ percent per_cent pct prozent pour_cent por_ciento per_cento por_cento procent パーセント;
    points: percentage_point percentage_points percentage-point prozentpunkte; basis points: basis_points bps;
    cents: cent cents; lb: lb lbs pound pounds; kg: kg kilo kilos kilogram kilograms kilogramm;
    tonnes: ton tons tonne tonnes tonnen; oz: oz ounce ounces; litres: litre litres liter liters;
    gallons: gallon gallons; km: km kilometre kilometres kilometer kilometers kilometern kilomètres;
    miles: mile miles; metres: metre metres meter meters metern mètres; feet: ft foot feet; yards: yard yards;
    inches: inch inches; cm: cm centimetre centimetres centimeter centimeters; mm: mm millimetres millimeters;
    mph: mph miles_per_hour miles_an_hour; km/h: km/h kph kmh kilometres_per_hour kilometers_per_hour;
    acres: acre acres; hectares: hectare hectares hektar;
    MW: mw megawatt megawatts; GW: gw gigawatt gigawatts;
    °C: °c degrees_celsius; °F: °f degrees_fahrenheit; seconds: seconds sekunden;
    minutes: minute minutes minuten; hours: hour hours stunden; days: day days tage tagen;
    weeks: week weeks wochen; months: month months monate monaten; years: year years jahre jahren;
    decades: decade decades
""")
MONEY = frozenset(CURRENCIES.values())

HEDGES: dict[str, Hedge] = {
    **dict.fromkeys(("about", "around", "roughly", "approximately", "some", "estimated"), "about"),
    **dict.fromkeys(("close to", "rund", "etwa", "environ", "unos", "cerca de"), "about"),
    **dict.fromkeys(("more than", "over", "at least", "above", "upwards of", "no fewer than"), "over"),
    **dict.fromkeys(("no less than", "mehr als", "mindestens", "plus de", "más de"), "over"),
    **dict.fromkeys(("nearly", "almost", "less than", "fewer than", "under", "up to", "below"), "under"),
    **dict.fromkeys(("no more than", "at most", "knapp", "weniger als", "moins de", "casi"), "under"),
}
