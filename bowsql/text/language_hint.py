"""Noticing that a corpus is in another language than its `--language`."""

import re
from collections import Counter
from collections.abc import Sequence

from bowsql.settings import Analysis

# Very common function words. Where two languages are close, the words that set them apart.
_COMMON_WORDS = {
    "arabic": "في من على أن إلى عن التي الذي مع هذا هذه كان لا ما بين كل",
    "catalan": "de la que el i els les amb per del una és als més però aquest això",
    "czech": "se na je že to ale jako jsem pro jsou který které také nebo byl když aby",
    "danish": "og at det er en til på af ikke med som har jeg hvad nogle efter meget blev",
    "dutch": "de het een van en dat niet voor zijn met ook maar wordt naar ik op te",
    "english": "the of and to in is that it for with was this are you have not on be",
    "finnish": "ja on ei että oli se hän mutta kun niin myös ovat kuin tai ole joka tämä",
    "french": "de la le les et des est une dans pour que qui pas sur avec du je il un",
    "german": "der die das und ist nicht ein eine mit den dem auf für ich sich auch von zu es",
    "greek": "και το να του της την με που από για τα είναι δεν των στο θα",
    "hindi": "के है में की और से को का हैं पर नहीं यह लिए एक था भी",
    "hungarian": "az és hogy nem egy is meg volt csak már vagy mint még ez van azt",
    "indonesian": "yang dan di ini itu dengan untuk tidak dari dalam akan pada juga saya ke ada",
    "italian": "di che il la per non una del della sono con gli è un anche più le nel",
    "norwegian": "og at det er en til på av ikke med som har jeg hva noen etter mye ble å",
    "persian": "و در به از که این را با است برای آن یک شده خود تا",
    "polish": "się nie na że jest to z w do jak ale przez dla tak czy od jego",
    "portuguese": "de que não uma para com os do da em um é mais dos ao são foi",
    "romanian": "și în de la cu nu este pe să care din pentru mai că sunt fost",
    "russian": "и в не на что с это как он но то я из к все был если только",
    "spanish": "de la que el en y los las del por una con para es se pero más",
    "swedish": "och att det är en till på av inte med som har jag för ett från",
    "turkish": "bir ve bu için ile da de çok daha olarak gibi ama ne değil olan sonra",
}
_WORDS_READ = 3000
_PUNCTUATION = ".,;:!?()\"'«»„“”…،।"


def other_language(sample: Sequence[str], analysis: Analysis) -> str | None:
    """The `--language` that some words or short texts are plainly in, unless it is the present one."""
    # A language with no common words here cannot be told from its neighbours, and was chosen on purpose.
    if analysis.chars or analysis.word_language not in _COMMON_WORDS or not sample:
        return None
    each = max(_WORDS_READ // len(sample), 1)
    text = " ".join(word for text in sample[:_WORDS_READ] for word in text[: each * 20].split()[:each])
    counts = Counter(word.strip(_PUNCTUATION) for word in text.lower().split())
    if not text.isascii() and len(re.findall("[가-힣]+", text)) > counts.total() / 2:
        return None if analysis.language == "korean" else "korean"
    found = {language: [counts[word] for word in words.split()] for language, words in _COMMON_WORDS.items()}
    best = max(found, key=lambda language: sum(found[language]))
    hits, different = sum(found[best]), sum(map(bool, found[best]))
    is_plain = different >= 5 and hits >= 0.05 * counts.total() and hits > 2 * sum(found[analysis.word_language])
    return best if is_plain else None
