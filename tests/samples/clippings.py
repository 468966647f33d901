"""Invented articles for the tests of relevance, grouping and novelty."""

from datetime import UTC, datetime, timedelta

from newsroom.records import Article, Published, Source, Window

NOW = datetime(2031, 5, 15, 12, tzinfo=UTC)
WEEK = Window(NOW - timedelta(days=7), NOW)


def ago(hours):
    return None if hours is None else Published(NOW - timedelta(hours=hours))


def clip(copy, site="herald", *, hours=2, url=None, outlet=None, **fields):
    """The first line of `copy` is the headline."""
    title, *paragraphs = (line.strip() for line in copy.strip().splitlines())
    url = url or f"https://{site}.example/news/{'-'.join(title.lower().split())}"
    source = Source(url, title, site.title() if outlet is None else outlet, ago(hours))
    return Article(source, "\n".join(paragraphs), **fields)


STRIKE = """Dockers strike at Port Averly over pay
    About 300 dockers walked out at Port Averly on Monday in a dispute over pay, halting container traffic.
    The Harbour Workers Union said its members had rejected a 3% offer from the port's operator, Tidemark.
    Eleven ships were waiting outside the harbour by evening.
    Tidemark said that it regretted the strike and remained open to talks.
    Union leader Marta Quill said the dockers would stay out for as long as it took."""
STRIKE_RETOLD = """Walkout over wages brings Port Averly to a standstill
    Cranes stood idle at Port Averly on Monday as some 300 dockers began a strike for higher wages.
    Members of the Harbour Workers Union had turned down a rise of 3% from Tidemark, which runs the port.
    Container ships queued at anchor, and hauliers were told to stay away.
    Marta Quill, who leads the union, said her members were determined."""
STRIKE_COLOUR = """Braziers and songs on the Port Averly picket line
    Striking dockers huddled round braziers at the gates of Port Averly on Monday, sharing soup and songs.
    Passing lorry drivers sounded their horns for the Harbour Workers Union.
    Tidemark, the port's operator, said the dispute over pay could be settled in talks."""
STRIKE_ENDS = """Port Averly strike ends as dockers accept pay deal
    Dockers at Port Averly returned to work on Thursday after accepting a 6% pay rise from Tidemark.
    About 300 dockers walked out at Port Averly on Monday in a dispute over pay.
    Marta Quill of the Harbour Workers Union said the agreement also protects night-shift pensions."""
PORT_FIRE = """Fire destroys grain warehouse at Port Averly
    A fire destroyed a grain warehouse at Port Averly on Wednesday, sending smoke across the harbour.
    Sixty firefighters fought the blaze through the night, the fire brigade said.
    Tidemark, the port's operator, said faulty wiring in a conveyor was the likely cause."""
PORT_FIRE_RETOLD = """Blaze guts Port Averly grain store
    Firefighters spent Wednesday night tackling a blaze that gutted a grain warehouse at Port Averly.
    Thick smoke drifted over the town, and the fire brigade told residents to shut their windows.
    Investigators are examining the wiring of a conveyor, Tidemark said."""
PORT_CHIEF = """Port Averly names Ines Okafor as harbour master
    Port Averly appointed Ines Okafor, a former tugboat captain, as its harbour master on Tuesday.
    Okafor succeeds Bram Tolle, who retires in June, the port's operator Tidemark said.
    She said that her first task would be dredging the northern channel."""
FERRY = """Ferry sinks off Skerrow, killing 12
    A passenger ferry sank in a storm off Skerrow on Monday, killing 12 people, the coastguard said.
    The ferry, the Northern Tern, had left Averly an hour earlier.
    Helicopters and lifeboats searched the sound until dark.
    The coastguard said 41 passengers were brought ashore."""
BAKERY = """Village bakery takes national sourdough prize
    A bakery in Little Mornay took the national sourdough prize on Sunday, the judges said.
    Its owner, Pavel Dunn, has fed the same starter since he was an apprentice.
    Queues formed outside the shop before dawn, and the price of a loaf has not changed."""

QUAKE_JA = """北浜市で震度6の地震、住宅が倒壊
    北浜市で15日朝、震度6の地震があり、住宅20棟が倒壊した。気象台は余震への注意を呼びかけている。市は避難所を開設した。"""
QUAKE_JA_RETOLD = """地震で住宅倒壊、北浜市が避難所を開設
    震度6を観測した地震で、北浜市は避難所を開いた。倒壊した住宅は20棟に上る。気象台によると、今後も余震の恐れがある。"""
BUDGET_JA = """北浜市議会、図書館建設の予算案を可決
    北浜市議会は15日、新しい図書館を建設する予算案を賛成多数で可決した。開館は再来年の春を予定している。"""
