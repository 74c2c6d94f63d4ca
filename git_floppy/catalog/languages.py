"""What search knows about particular languages: common words, irregular forms and endings."""

STOP_WORDS = frozenset(
    """a about above after again against all also am an and any anyone anything are as at be because been
    before being below between both but by can could d did didn do does doesn doing don done down during
    each either else ever for from further had has have having he her here hers herself him himself his how
    however i if in into is isn it its itself just kind kinds likely ll m many me might more most much must
    my myself no nor not of off on once only or other our ours out over own please re s same shall she should
    so some something such t than that the their theirs them themselves then there these they this those
    through to too under until up upon us ve very was wasn we were what when where whether which while who
    whom whose why will with within would yet you your yours
    а бы был была были было в во где да для до его ее если же за и из или их к как какие какой когда ли мы
    на не но о об он она они от по почему при с со так то у что чтобы это я""".split()  # noqa: SIM905
)

_IRREGULAR = """become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought
    catch:caught child:children choose:chose,chosen come:came draw:drew,drawn drink:drank drive:drove,driven
    eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown foot:feet
    forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes
    grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held index:indices keep:kept know:knew,known
    lead:led learn:learnt lose:lost make:made man:men matrix:matrices mean:meant meet:met mouse:mice
    overwrite:overwrote,overwritten pay:paid rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden
    run:ran say:said see:saw,seen seek:sought sell:sold send:sent shoot:shot show:shown sing:sang,sung
    sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen stick:stuck swim:swam
    take:took,taken teach:taught tell:told think:thought throw:threw,thrown understand:understood
    wake:woke wear:wore,worn win:won woman:women write:wrote,written"""
BASE_FORMS = {
    form: base
    for base, _, forms in (entry.partition(":") for entry in _IRREGULAR.split())
    for form in forms.split(",")
}

# The stems of words that any prompt may have, whatever it is about.
PROMPT_WORDS = frozenset(
    """add ahead chang check code continu explain file fine fix get give go good great hello help hi know let
    like look make need new next now ok okai one proce right run see show sure take tell thank thing think try
    us want wai work write ye""".split()  # noqa: SIM905
)

# Words that can come and go without changing a fact.
FILLERS = frozenset(
    """a an the is are be that it its please note remember really also very
    actually indeed""".split()  # noqa: SIM905
)
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip

# Scripts that put no space between words, or glue particles to them: Thai, kana, Han and Hangul.
UNSPACED = ("\u0e00", "\u0e7f"), ("\u3040", "\u30ff"), ("\u3400", "\u9fff"), ("\uac00", "\ud7af")

_RUSSIAN_ENDINGS = frozenset(
    """иями ость ости ями ами ого его ому ему ыми ими ать ять ить еть ует уют ает ают яет яют
    ала али ила или ией иям иях ах ях ам ям ов ев ей ой ий ый ая яя ое ее ые ие ую юю ом ем ым им ых их ия ии
    ию ью ет ит ут ют ат ят ал ил а я о е ы и у ю ь й""".split()  # noqa: SIM905
)


def is_unspaced(char: str) -> bool:
    return char >= "\u0e00" and any(first <= char <= last for first, last in UNSPACED)


def russian_stem(word: str) -> str:
    """The word without its longest ending that leaves three letters."""
    word = word.replace("ё", "е")
    if len(word) > 5 and word.endswith(("ся", "сь")):
        word = word[:-2]
    endings = (word[-length:] for length in (4, 3, 2, 1) if len(word) - length >= 3)
    return word.removesuffix(next((ending for ending in endings if ending in _RUSSIAN_ENDINGS), ""))
