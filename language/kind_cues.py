"""Words that hint at a note's kind, grouped by what they mean.

A cue is shared by all eight languages, so what the classifier learns about it from English examples carries over to
the languages that the embedder cannot read. Entries are separated by commas. `^` ties one to the start of the note,
and `*` stands for any ending.
"""

import re
from collections import defaultdict
from itertools import pairwise

from language.words import UNSPACED, fold

_CUES = {
    "liking": """
        likes, i like, we like, really like, t like, not like, love, loves, adore*, enjoy*, prefer*, favourite*,
        favorite*, fave, fan, hate, hates, dislike*, detest*, loathe*, despise*, t stand, not stand, t bear, rather,
        fond, keen on, partial to, obsessed, sucker for, soft spot, go to, of choice, overrated, underrated, beats,
        is into, m into, not into, really into, crazy about, care for, bores, bore, annoy*, irritat*, gross, disgusting,
        happiest, swears by, swear by, avoids, i avoid, favours, favors, any day, the best, appeal*, taste, put off,
        mag, mogen, liebe, liebt, lieber, liebsten, lieblings*, gern, gerne, ungern, hasse, hasst, bevorzug*, gefallt,
        gefallen, schmeckt, ausstehen, leiden, nerven, nervt, gusta, gustan, encanta*, prefier*, odio, odia, favorit*,
        soporto, soporta, disfrut*, apasiona*, fascina*, aburre*, aime, aiment, raffole, horreur, supporte, me plait,
        gosto, gosta, adoro, adora, amo, ama, prefiro, odeio, odeia, curto, curte, suporto, fa de, appreciat*, relish*,
        passionate, enthusias*, drawn to, leans, gravitat*, big on, mad about, wild about, get enough, no interest,
        not interested, my thing, for me, pleasure, bliss, joy, fun, boring, tedious, awful, delicious, worst, cringe,
        peeve, weakness for, sooner, better than, ideal, supports, abide, langweilig, eklig, lecker, toll, schatze,
        begeister*, geht uber, stehe auf, steht auf, genies*, chifla*, preferid*, aprecia*, me van, gustado, fanatic*,
        appreci*, passionn*, ennuie*, mon truc, faible pour, ne vaut, kiffe, plutot, gostei, gostam, apaixonad*, chato,
        louca por, louco por, torco, melhor que, mejor que, люблю, любит, любим*, нрав*, обожа*, ненави*, предпоч*,
        терпеть, выношу, выносит, бесит, бесят, раздража*, фанат*, по душе, увлека*, болею, без ума, переношу,
        удовольстви*, скуч*, лучше, по вкусу, 喜欢, 喜歡, 爱, 讨厌, 偏好, 受不了, 宁愿, 宁可, 粉丝, 好き, 嫌い, 苦手,
        好む, 好み, 好ん, 好物, 派, お気に入り, ファン, 目がない, 着迷, 倾向, 无聊, 钟爱, 烦, 兴趣, 中意, 享受, 楽しい,
        興味, に限る, がいい, はまって, ハマ
    """,
    "for_now": """
        currently, right now, at the moment, these days, lately, recently, temporar*, for now, this week, this month,
        this year, this semester, this term, this quarter, this summer, this winter, this spring, this autumn,
        this fall, this weekend, until, in the middle, halfway, just started, just moved, ongoing, in progress,
        underway, still, gerade, derzeit, zurzeit, momentan, aktuell*, vorubergehend, diese woche, diesen, dieses jahr,
        bis, im moment, actualmente, ahora, estoy, estamos, esta semana, este mes, este ano, hasta, ultimamente,
        actuellement, ce moment, en train, cette semaine, ce mois, cette annee, cet ete, jusqu, en cours, en plein,
        en pleine, atualmente, estou, no momento, agora, neste, nesta, ate, for a while, a bit, mid, midway,
        this sprint, current, just got, just begun, ve just, has just, new job, stuck, busy, pending, mitten,
        dieses semester, eben, noch, acabo de, acaba de, estos dias, este verano, este trimestre, sigo, ando, viens de,
        vient de, ces jours, acabei, acabou de, este semestre, esse ano, esse mes, сейчас, пока, временно, этой неделе,
        этом, данный момент, недавно, только что, на днях, 正在, 最近, 目前, 现在, 这周, 这个月, 今年, 暂时, 我在准备,
        刚, 今, 現在, 中で, 中。, ところ, しばらく, 这几天, 这学期, 这段时间, 手头, 本周, 进行
    """,
    "ahead": """
        next, tomorrow, upcoming, soon, plan, plans, planning, going to, about to, due, deadline, scheduled, booked,
        intend*, hoping, hopes, aiming, aims, goal, will be, weeks, days, nachste*, morgen, bald, plane, plant, planen,
        demnachst, abgabe, frist, wochen, kommende*, proxim*, que viene, manana, pronto, planea*, planeo, voy a, vamos,
        va a, semanas, plazo, prochain*, demain, bientot, prevoi*, prevu*, vais, allons, compte, semaines, vou, vai,
        que vem, amanha, planej*, pretend*, prazo, coming up, fortnight, tonight, have to, need to, needs to, got to,
        supposed to, off to, ll be, starts, begins, arrives, ubermorgen, wochenende, monaten, ^ab, muss, vor, tengo que,
        tiene que, empiezo, dentro de, meses, rentree, dois, pars, jours, daqui, preciso, comeco, следующ*, завтра,
        скоро, планиру*, собира*, через, дедлайн, срок, нужно, надо, предстоит, месяца, недели, 下周, 下个, 明年, 明天,
        打算, 计划, 准备, 截止, 月底, 年底, 即将, 来週, 来月, 来年, 明日, 予定, つもり, 締め切り, 締切, までに, 马上,
        快要, 要去, 周一, 周五, 周六, 年内, もうすぐ, 来春, 週間後, 目指, 計画, ないといけない
    """,
    "date": """
        january, february, march, april, in may, june, july, august, september, october, november, december, monday,
        tuesday, wednesday, thursday, friday, saturday, sunday, spring, summer, autumn, christmas, easter, q1, q2, q3,
        q4, januar, februar, marz, mai, juni, juli, oktober, dezember, montag, freitag, sommer, herbst, fruhjahr, enero,
        febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre, lunes, viernes,
        verano, janvier, fevrier, mars, avril, juin, juillet, aout, septembre, octobre, novembre, decembre, lundi,
        vendredi, printemps, janeiro, fevereiro, marco, maio, junho, julho, setembro, outubro, novembro, dezembro,
        sexta, январ*, феврал*, март*, апрел*, мае, июн*, июл*, август*, сентябр*, октябр*, ноябр*, декабр*, пятниц*,
        летом, весной, осенью, 月
    """,
    "effort": """
        working on, preparing, training for, studying for, looking for, trying to, learning, building, writing,
        searching, saving, applying, moving, migrating, renovating, waiting, considering, deciding, project, exam,
        interview*, trip, thesis, launch*, bereite*, suche, sucht, lerne, lernt, renovier*, umzug, ziehe*, projekt*,
        prufung, trainier*, prepar*, busc*, aprendiendo, proyecto, examen, viaje, mud*, cherch*, apprend*, projet,
        demenag*, renov*, entretien, voyage, procur*, aprendendo, projeto, prova, viagem, reform*, organising,
        organizing, developing, planning, selling, hunting, debugging, drafting, course, sprint, wedding, presentation,
        arbeite an, arbeitet an, schreibe an, baue, bauen, baut, sanier*, organisier*, verkauf*, entwickl*, entwickel*,
        uberleg*, bewerb*, warte, spare, kurs, hochzeit, organiz*, desarroll*, entren*, ahorr*, boda, tesis, curso,
        entrevista, organis*, developp*, travaille sur, revise, entraine*, envisag*, attend, attends, formation,
        mariage, memoire, concours, desenvolv*, trein*, casamento, concurso, готов*, ищу, ищет, учу, изуча*, пишу,
        пишет, ремонт*, переезж*, проект*, экзамен*, поездк*, собеседован*, работаю над, работает над, организу*,
        разрабатыва*, тренир*, выбира*, прохожу, прода*, запуска*, коплю, жду, строим, строю, думаю, курс, курсы,
        свадьб*, диплом, 项目, 考试, 备考, 装修, 搬家, 找, 面试, 论文, 準備, 勉強, 試験, 引っ越, 探し, プロジェクト,
        転職, 面接, 向けて, 开发, 筹备, 出差, 婚礼, 重构, 上线, 考虑, 旅游, 任务, 開発, 進めて, 取り組, 出張, 練習,
        旅行, 結婚式, 検討
    """,
    "order": """
        ^always, ^never, ^don, ^do not, ^no, please, ^use, ^keep, ^give, ^be, ^avoid, ^skip, ^stop, ^show, ^write, ^ask,
        ^tell, ^include, ^add, ^put, ^start, ^end, ^assume, ^treat, ^make, ^provide, ^list, ^offer, ^suggest, ^remind,
        ^correct, ^flag, ^warn, ^check, ^cite, ^format, ^answer, ^reply, ^respond, ^explain, ^speak, ^talk, ^leave,
        ^default, ^stick, ^point, ^act, ^convert, ^translate, ^mention, ^refer, ^open with, ^cut, ^drop, ^omit, ^state,
        ^mark, ^ignore, ^let, ^describe, ^define, ^return, ^recommend, ^focus, ^pick, ^limit, ^try, ^help, ^teach,
        ^present, ^number, ^spell, ^say, ^summarise, ^summarize, ^highlight, ^only, call me, address me, should, must,
        bitte, ^antworte, ^gib, ^verwende, ^benutze, ^nutze, ^schreib, ^erklar*, ^sei, ^sprich, ^nenn*, ^halte, ^fass*,
        ^frag*, ^zeig*, ^vermeide, ^verzichte, ^keine, ^korrigier*, ^lass, ^sag, duz*, siez*, soll, sollen, por favor,
        ^responde*, ^usa, ^utiliza, ^dame, ^explica*, ^escribe, ^evita, ^hablame, ^llamame, ^tuteame, ^tratame, ^dime,
        ^corrige*, ^incluye, ^muestra*, ^pon, no uses, ^pregunta*, debe, ^reponds, ^repondez, ^utilise, ^utilisez,
        ^donne*, ^explique*, ^evite*, ^sois, ^soyez, tutoie*, vouvoie*, appelle moi, ^pas de, ^ne, ^fais, ^ajoute,
        ^indique, doit, ^responda, ^seja, ^escreva, ^fale, ^mostre, ^inclua, ^corrija, me chame, ^me de, deve,
        ^feel free, ^go easy, ^hold, ^push, ^challenge, ^confirm, ^quiz, ^link, ^bold, ^wrap, ^walk, ^break, ^double,
        ^label, ^lead with, ^quote, ^remember to, ^from now, ^refrain, that you, you to, when you, ^mach, ^beginne,
        ^stell, ^erinnere, ^rechne, ^formuliere, ^kommentiere, ^ubersetze, ^weise, ^liste, ^bleib, ^achte, ^duze,
        ^immer, ^ohne, dich, ^contesta*, ^haz, ^hazme, ^manten, ^avisame, ^cita, ^traduce, ^resume, ^ve al, ^anade,
        ^empieza, ^no me des, ^nada de, ^sin, dilo, ^siempre, ^mets, ^montre, ^garde, ^commence par, ^pose, ^ecris,
        ^previens, ^traduis, ^va droit, ^merci de, ^sans, tu, tes, ^faca, ^pergunte, ^mantenha, ^coloque, ^comece,
        ^traduza, ^resuma, ^diga, ^sem, ^sempre, me avise, voce, пожалуйста, отвечай*, пиши, пишите, используй*,
        объясняй*, давай*, обращайся, называй, будь, говори, приводи, показывай, добавляй, исправляй, указывай,
        спрашивай, избегай, предлагай, ^без, должен, скажи, скажите, переводи, переходи, сразу, не надо, уточняй, делай,
        请, 不要, 别用, 别再, 别给, 别说, 叫我, 给我, 帮我, 务必, 尽量, ください, ないで, てほしい, でほしい, お願い,
        すること, ないこと, 呼んで, 答えて, 直接, 先给, 先写, 先问, 少用, 保持, 避免, 不许, 不用, 指出, 使用, 一点,
        一些, 加上, いらない, 避けて, 使って, 書いて, 教えて
    """,
    "replies": """
        answer*, reply, replies, respond*, response*, explain*, explanation*, assistant, ai, you, your, bullet*, emoji*,
        concise*, brief*, tone, markdown, disclaimer*, preamble, summar*, examples, sources, jargon, step by, apolog*,
        addressed, called, verbose, caveats, antwort*, erklar*, assistent*, du, stichpunkt*, beispiel*, kurz, knapp,
        quellen, respuesta*, explica*, asistente, ejemplo*, breve*, fuentes, repon*, expliqu*, exemple*, concis*,
        resposta*, exemplo*, question, questions, units, metric, celsius, format*, code blocks, paragraph*, sentences,
        headings, spelling, formal, informal, einleitung*, zusammenfassung*, frage, fachbegriff*, ton, resumen,
        pregunta, tono, frases, listes, resumo, pergunta, tom, topicos, ответ*, отвеч*, объясн*, ассистент*, кратк*,
        коротк*, пример*, эмодзи, ты, вопрос*, вступлен*, списк*, источник*, термин*, 回答, 回复, 解释, 助手, 你, 简洁,
        表情, 例子, 称呼, 答え, 返事, 返答, 説明, 敬語, 簡潔, 絵文字, 箇条書き, アシスタント, 语气, 术语, 结论, 摘要,
        单位, 注释, 列表, 前置き, 結論, 要約, 専門用語, 質問, 単位, 口調
    """,
    "condition": """
        ^when, ^if, whenever, unless, ^before, when i, if i, i ask, wenn, falls, cuando, ^si, quand, lorsque, quando,
        ^se, если, когда, 如果, 时, とき, 場合, 時は
    """,
    "wish": """
        want, wants, would like, d like, asked, asks, expects, mochte, will, wunscht, quiero, quiere, veux, veut,
        souhaite, quero, quer, хочу, хочет, просит, 希望, 想, たい
    """,
    "lasting": """
        born, grew up, name is, named, years old, lives, live in, works as, work as, works at, work at, native, fluent*,
        speaks, i speak, married, degree, graduated, owns, i own, has a, have a, m a, am a, is a, originally, allergic,
        since, retired, geboren, aufgewachsen, heisse, heisst, wohne, wohnt, lebe, lebt, arbeite als, arbeitet als,
        beruf, verheiratet, spreche, spricht, jahre, seit, ich bin, naci, nacio, llamo, llama, vivo, vive, soy, tengo,
        tiene, hablo, habla, casad*, anos, appelle, habite, vis, vit, je suis, ans, parle, marie*, depuis, nasci,
        nasceu, chamo, chama, moro, mora, sou, tenho, tem, falo, fala, hometown, works in, work in, works for, work for,
        by trade, former, used to, years, child, childhood, divorced, widowed, intolerant, licence, license, certified,
        studied, komme aus, kommt aus, ursprunglich, besitz*, studiert, gelernt*, allergi*, kindheit, ich habe, hat,
        arbeite bei, arbeite in, arbeite im, trabajo en, trabajo como, trabajo de, trabaja en, trabaja como, creci,
        estudie, jubilad*, desde, alergi*, somos, travaille dans, travaille comme, travaille chez, grandi, diplome*,
        ancien*, metier, ne a, nee a, j ai, possede, trabalho como, trabalho em, trabalho na, trabalho no, trabalho num,
        cresci, formad*, estudei, aposentad*, temos, родил*, вырос*, зовут, живу, живет, работаю, работает, женат,
        замужем, лет, года, у меня, говорю, владе*, окончил*, родом, образовани*, детства, аллерги*, умею, умеет, у нас,
        был, была, 我是, 住在, 出生, 岁, 名叫, 毕业, 老家, 母语, 养了, 有一, 会说, 长大, 住んで, 在住, 出身, 生まれ, 歳,
        名前, 働いて, 飼って, 卒業, 育, 工作, 上班, 过敏, 退休, 已婚, 从小, 专业, 一名, 勤務, 勤め, 職業, アレルギー,
        実家, 既婚, 専攻, 持って, 話せ, 暮らし
    """,
    "birthday": """
        birthday is, anniversary is, born, geburtstag, geboren, cumpleanos es, anniversaire est, aniversario e,
        рождения, 生日, 誕生日
    """,
    "family": """
        wife, husband, partner, son, sons, daughter*, kids, children, brother*, sister*, mother, father, mum, mom, dad,
        dog, cat, frau, mann, sohn, tochter, kinder, bruder, schwester, hund, katze, esposa, marido, hij*, herman*,
        perro, gato, femme, mari, fils, fille, enfants, frere, chien, filh*, irma*, cachorro, parents, grandm*, grandf*,
        grandp*, grands*, grandd*, grandc*, twin*, sibling*, spouse, niece, nephew, girlfriend, boyfriend, eltern,
        geschwister, mutter, vater, madre, padre*, abuel*, mujer, soeur, sœur, mere, pere, mae, pai, pais, жена, муж,
        сын*, дочь, детей, брат, сестра, собака, кот, дочк*, мама, отец, родител*, дедушк*, бабушк*, кошк*, 妻, 夫,
        儿子, 女儿, 孩子, 哥, 姐, 妹, 弟, 猫, 狗, 息子, 娘, 子供, 兄, 姉, 犬, 父, 母, 老公, 老婆, 両親
    """,
}

# Grammar that no list of words can cover. These are matched at the start of the note.
_FORMS = {
    "under_way": re.compile(
        r"(?:(?:i'?m|i am|we'?re|we are|is|'s|(?:i've|has|have) been|been|(?:my|our|'s) \w+ (?:is|are)) )?"
        r"(?:(?:currently|now|still|just|also) )?\w{2,}ing\b(?! is| are)"
        r"|(?:(?:me )?est\w+ |sigo |ando )?\w+(?:ando|endo|indo)\b|我?们?正?在|.{0,60}(?:中|中です|ところ)。?$"
    ),
    "command": re.compile(
        r"(?:(?:не|всегда|никогда не) )?\w+(?:[аяеу]й|йся|йте|ите)\b|\w+-(?:moi|me)\b|\w+[ae]me\b(?! is)"
        r"|\w+ (?:me|mich|mir)\b|.{0,60}(?:[てで]|こと|ください)。?$"
    ),
    "about_me": re.compile(r"(?:i|my|we|our|ich|meine?|wir|mis?|j[e']?|mon|ma|meu|minha|я|мо[йяи])\b|我|私"),
}


def _index() -> tuple[dict[str, set[str]], dict[str, set[str]], dict[str, set[str]]]:
    """The cues of each whole word or pair, each beginning, and each Chinese or Japanese string."""
    whole: dict[str, set[str]] = defaultdict(set)
    beginnings: dict[str, set[str]] = defaultdict(set)
    unspaced: dict[str, set[str]] = defaultdict(set)
    for cue, entries in _CUES.items():
        for entry in map(str.strip, fold(entries).split(",")):
            table = unspaced if re.match(f"[{UNSPACED}]", entry) else beginnings if entry.endswith("*") else whole
            table[entry.rstrip("*")].add(cue)
    return dict(whole), dict(beginnings), dict(unspaced)


_WHOLE, _BEGINNINGS, _UNSPACED = _index()
_BEGINNING = re.compile("|".join(map(re.escape, sorted(_BEGINNINGS, key=len, reverse=True))))
_UNSPACED_ENTRY = re.compile("|".join(sorted(_UNSPACED, key=len, reverse=True)))
_NOTHING: frozenset[str] = frozenset()


def cues(folded: str, tokens: list[str]) -> set[str]:
    """The cues in a folded note, given with its words."""
    heard = {cue for cue, form in _FORMS.items() if form.match(folded)}
    for phrase in (*tokens, *map(" ".join, pairwise(tokens)), f"^{tokens[0]}", f"^{' '.join(tokens[:2])}"):
        heard |= _WHOLE.get(phrase, _NOTHING)
    for token in (*tokens, f"^{tokens[0]}"):
        if beginning := _BEGINNING.match(token):
            heard |= _BEGINNINGS[beginning[0]]
    if not folded.isascii():
        for entry in _UNSPACED_ENTRY.findall(folded):
            heard |= _UNSPACED[entry]
    return heard
