"""What English news says every day. A handful of articles cannot show which of their words are rare."""

from newsroom.evidence.words import terms

_EVERYDAY = """
    able accept access according account accuse across act action activity actually add address
    administration admit advance adviser affect afternoon agency ago agree ahead aim allow almost alone along
    already although always america american amid among amount analyst announce announcement another answer
    anyone anything appear approach area argue around arrive ask attempt attention authority available avoid
    away back bad base became become began begin behind believe best better beyond big biggest billion board
    body break brief bring broad brought build business call came campaign care carry case cause cent center
    centre certain chairman challenge chance change chief choose cite city claim clear close come comment
    committee common community company compare complete concern condition conference confirm consider
    contact continue contribute control cost council country county couple course cover create critic
    critical current cut data day deal decade decide decision decline deep department describe despite detail
    develop different difficult direct director discuss done doubt drive due earlier early easy economic
    effect effort eight either else email end enough ensure entire especially estimate even evening event
    eventually ever every everyone everything evidence example executive expect experience expert explain
    face fact fail fall family far fear federal feel felt figure final find first five focus follow force
    form former forward found four free friend front full future gave general get give given global go goal
    going gone good got government great ground group grow half hand happen hard head hear heard held help
    high higher history hit hold home hope hour house however huge hundred idea image immediately impact
    important include increase indicate individual industry information initial inside instead interest
    international interview involve issue job join keep key kind knew know known lack large largest last late
    later latest law lead leader learn least leave led left less level life like likely limit line list
    little live local long longer look lose lost lot low made main major make man manage many march matter
    maybe mean measure media meet meeting member men message middle million minister minute moment money month
    morning move name nation national near nearly need never new news next night nine none note nothing
    number offer office official often old one ongoing open operation opportunity order organization others
    outside overall part particular particularly party past pay people per percent perhaps period person
    personal photo pick place plan play point policy political position possible post potential power prepare
    present president press pressure pretty prevent previous previously price private probably problem
    process program project promise provide public publish push put question quickly quite raise range rate
    rather reach read ready real really reason receive recent recently record refer region relate release
    remain remark report reporter represent request require resident respond response rest result return
    right rise risk role room rule run saw saying second secretary see seek seem seen send senior sense sent
    series serious serve service set seven several share short show side sign significant similar simply
    since single situation six small social someone something soon sort source speak special specific spend
    spent spoke spokesman spokesperson spokeswoman staff stand start state statement stay step still stop
    story strong subject success suggest support sure system take taken talk team tell ten term thing think
    third though thought thousand three throughout time today together told tomorrow took top total toward
    town try turn tweet twitter two understand united unlike urge use used value view wait want warn watch way
    week weekend well went whole wide within without woman women word work worker world worth write wrote
    year yesterday young
"""
EVERYDAY = frozenset(terms(_EVERYDAY))

WEEKDAYS = frozenset(terms("Monday Tuesday Wednesday Thursday Friday Saturday Sunday"))
