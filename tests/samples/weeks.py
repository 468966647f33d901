"""Invented weeks of coverage, each article labelled with its event and kind. The main event comes first."""

from dataclasses import dataclass

from tests.samples.clippings import clip


@dataclass(frozen=True)
class Week:
    subject: str
    rows: tuple
    """Event, kind, outlet, hours ago, and the headline over the text."""
    language: str = "en"

    @property
    def articles(self):
        return [
            clip(copy, site, hours=hours, language=self.language) for _, _, site, hours, copy in self.rows
        ]

    def label(self, source):
        """The event and kind of an article."""
        return next(
            row[:2] for row, own in zip(self.rows, self.articles, strict=True) if own.source == source
        )

    @property
    def news(self):
        return list(dict.fromkeys(event for event, kind, *_ in self.rows if kind == "news"))


COMPANY = Week("Halcyon Cells", (
    ("recall", "news", "wire", 20, """Halcyon Cells recalls 80,000 home batteries after fires
    Halcyon Cells recalled 80,000 home batteries on Wednesday after eleven of them caught fire in garages.
    The company said a flawed separator could let the cells overheat while charging overnight.
    Owners were told to switch the units off until an engineer has fitted a replacement.
    The recall will cost about $120 million, chief executive Imke Dragan told investors.
    Shares in Halcyon Cells closed 14 percent lower."""),
    ("recall", "news", "post", 18, """Fire risk forces recall of Halcyon Cells home batteries
    The safety regulator announced a recall of Halcyon Cells home batteries on Wednesday, citing fires in garages.
    Two people were treated for smoke inhalation after one battery overheated, the regulator said.
    Installers said that replacing 80,000 units would take them until the autumn."""),
    ("recall", "news", "courier", 16, """Halcyon Cells shares slump on battery recall
    Shares in Halcyon Cells fell sharply on Wednesday after it recalled home batteries that can overheat and catch fire.
    Insurers said they had received nineteen claims for damage to garages.
    The company blamed a separator made by an outside supplier."""),
    ("recall", "comment", "bugle", 8, """Halcyon Cells is a warning to us all
    It is tempting to think that the battery recall is just bad luck. But perhaps we should know better.
    This is what always happens when a company grows too fast. You might ask why nobody ever seems to learn.
    I think the answer is simple, and it is not really about batteries at all."""),
    ("factory", "news", "herald", 70, """Halcyon Cells opens second factory at Dunmoor
    Halcyon Cells opened its second factory at Dunmoor on Monday, adding 600 jobs in a former mining town.
    The plant will make cells for buses and ferries, the company said.
    The regional government contributed $35 million in grants."""),
    ("chief", "news", "post", 100, """Halcyon Cells finance chief resigns
    Tobias Wren resigned as finance chief of Halcyon Cells on Sunday to join a shipping line, the company said.
    His deputy, Sana Iqbal, takes over until the board has found a successor.
    Wren led the firm's flotation three years ago."""),
    ("award", "release", "newswire", 5, """Halcyon Cells announces leadership in sustainability index
    DUNMOOR /PRNewswire/ -- Halcyon Cells today announced that it has been named a leader in a sustainability index.
    The award recognises its commitment to a cleaner tomorrow, the company said."""),
    ("results", "preview", "courier", 3, """What to expect from Halcyon Cells' results tomorrow
    Halcyon Cells will report its quarterly results on Friday, and analysts expect sales to have doubled.
    The company is expected to give a new forecast for the year."""),
))  # fmt: skip

SPORT = Week("Ravensey United", (
    ("final", "news", "herald", 14, """Ravensey United beat Kelby 3-1 to win the cup
    Ravensey United beat Kelby Town 3-1 in the cup final on Wednesday, winning their first trophy in 22 years.
    Striker Nilo Abara scored twice in the second half after Kelby had led at the break.
    Captain Joss Hale headed the third goal from a corner in the 88th minute.
    A crowd of 61,000 watched the final at the national stadium."""),
    ("final", "news", "post", 13, """Abara double gives Ravensey United cup final win over Kelby
    Nilo Abara scored two goals as Ravensey United came from behind to defeat Kelby Town in Wednesday's cup final.
    Kelby finished with ten men after defender Piet Oyelaran was sent off for a second booking.
    The trophy earns the club a place in continental competition next season."""),
    ("final", "preview", "courier", 50, """Ravensey United ready for cup final against Kelby
    Ravensey United will face Kelby Town in the cup final on Wednesday, with striker Nilo Abara expected to start.
    Kelby are likely to defend deep and will hope to score from a corner."""),
    ("keeper", "news", "courier", 90, """Ravensey United sign goalkeeper Marit Sol for $4 million
    Ravensey United signed goalkeeper Marit Sol from Eastholm on Sunday for a fee of $4 million.
    Sol agreed a four-year contract and joins when the transfer window opens in July, the club said.
    She kept 17 clean sheets last season."""),
    ("stadium", "comment", "bugle", 30, """Why Ravensey United should never leave their old ground
    There is something about the old ground that no new stadium is ever going to match.
    But the owners just do not seem to care what we think. Perhaps they never did. So what is a fan to do?"""),
))  # fmt: skip

QUIET = Week("beekeeping", (
    ("ban", "news", "herald", 40, """Council lifts ban on rooftop beekeeping
    Elmsworth council voted on Tuesday to allow beekeeping on rooftops, ending a ban that dated from 1962.
    Keepers must register their hives and provide water for the bees, the council said.
    About 40 residents had asked for permits."""),
    ("ban", "news", "post", 36, """Rooftop beekeeping made legal in Elmsworth
    Beekeeping on rooftops became legal in Elmsworth after the council voted on Tuesday to scrap its ban on hives.
    Neighbours with an allergy to stings may object to a permit, officials said."""),
    ("theft", "news", "courier", 80, """Thieves take 30 hives from beekeeping school
    Thirty hives were stolen from a beekeeping school near Wickholm on Sunday night, police said.
    The thieves used a flatbed lorry and knew how to handle the colonies, according to the school's owner.
    Beekeeping equipment worth $9,000 was also taken."""),
    ("mite", "news", "wire", 120, """Inspectors find new mite at beekeeping farms
    Inspectors found a parasitic mite at three beekeeping farms in the north, the agriculture ministry said on Friday.
    Moving colonies out of the district is forbidden for six weeks.
    The beekeeping association asked for compensation."""),
    ("hobby", "comment", "bugle", 10, """What beekeeping taught me about patience
    I never thought that beekeeping would change my life. But it is the kind of hobby that really does.
    You should probably try beekeeping, even if you are afraid of stings."""),
))  # fmt: skip

GERMAN = Week("Nordbahn", (
    ("streik", "news", "anzeiger", 10, """Lokführer legen Nordbahn mit Streik lahm
    Ein Streik der Lokführer hat am Donnerstag den Verkehr der Nordbahn weitgehend lahmgelegt.
    Rund 400 Züge fielen aus, teilte das Unternehmen mit.
    Die Gewerkschaft fordert sieben Prozent mehr Lohn und kürzere Schichten."""),
    ("streik", "news", "kurier", 8, """Streik bei der Nordbahn: Hunderte Züge fallen aus
    Wegen eines Streiks der Lokführer sind bei der Nordbahn am Donnerstag Hunderte Züge ausgefallen.
    Pendler warteten in Falkenau bis zu zwei Stunden auf Ersatzbusse.
    Die Gewerkschaft will den Ausstand am Freitag um sechs Uhr beenden."""),
    ("streik", "comment", "bote", 4, """Kommentar: Dieser Streik bei der Nordbahn geht zu weit
    Die Lokführer der Nordbahn verspielen mit dem Streik das Verständnis der Pendler.
    Die Gewerkschaft sollte an den Verhandlungstisch zurückkehren."""),
    ("bruecke", "news", "bote", 70, """Nordbahn eröffnet neue Brücke über die Selm
    Die Nordbahn hat am Montag nach vier Jahren Bauzeit ihre neue Brücke über die Selm eröffnet.
    Das Bauwerk kostete 58 Millionen Euro und verkürzt die Fahrt an die Küste um zwölf Minuten."""),
), language="de")  # fmt: skip

WEEKS = {"a company": COMPANY, "a sport": SPORT, "a quiet topic": QUIET, "German": GERMAN}
