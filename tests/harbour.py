"""Invented news for tests that run a whole edition."""

from tests.acting import passages_in

STRIKE = """\
About 300 dockers walked out at Kestrel Harbour on Monday in a dispute over night shifts, their union said.
The strike at Kestrel Harbour left 14 container ships waiting outside the breakwater, the port authority said.
Union leader Maren Oakes said the dockers would stay out until managers withdraw the new rota.
Talks between the dockers and the port authority are due to resume on Friday at the town hall."""
STRIKE_AGAIN = """\
Kestrel Harbour stood still on Monday after about 300 dockers began a strike over night shifts.
Exporters warned that fruit worth $2 million could spoil on the quay if the dockers' strike lasts a week.
The port authority of Kestrel Harbour said 14 container ships were waiting for a berth.
Union leader Maren Oakes blamed a rota that was imposed on the dockers without any consultation."""
MUSEUM = """\
The Kestrel Harbour maritime museum reopened on Sunday after a restoration that took three years.
The restoration of the Kestrel Harbour museum cost $7 million and was paid for by a heritage lottery.
Curator Ivo Brandt said the galleries now display 900 objects, among them a whaling boat and a harpoon.
The museum expects its new galleries to draw 80,000 visitors a year to the old customs house."""
REGULATOR = """\
The safety regulator opened an inquiry into crane inspections at Kestrel Harbour on Tuesday.
Inspectors from the regulator will examine the maintenance logs of all six cranes at Kestrel Harbour.
Chief inspector Petra Lunde said that the inquiry into the cranes would report within a month.
Two of the cranes were taken out of service last spring after engineers found cracked welds."""

TOPIC = "Kestrel Harbour"
HEADLINE = "Dockers strike at Kestrel Harbour"


def publish_strike(news):
    return [
        news.publish(HEADLINE, STRIKE, outlet="Coast Gazette"),
        news.publish("Strike by dockers halts Kestrel Harbour", STRIKE_AGAIN, outlet="Trade Daily"),
    ]


def publish_museum(news):
    return news.publish("Kestrel Harbour museum reopens", MUSEUM, outlet="Arts Weekly")


def publish_all(news):
    return [*publish_strike(news), publish_museum(news)]


def sentences(edition):
    return [sentence["text"] for story in edition["stories"] for sentence in story["sentences"]]


def number_of(request, words):
    """The number that a prompt gives the passage holding these words."""
    return next(number for number, _, text in passages_in(request.prompt) if words in text)
