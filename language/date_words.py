"""How dates are said in English, German, Spanish, French, Portuguese, Russian, Chinese and Japanese.

Everything is in lower case and without accents. Each entry is a regular expression with no capturing group.
"""

MONTHS = [
    "january|jan|januar|janner|enero|janvier|janeiro|январ[ьяе]",
    "february|feb|februar|febrero|fevrier|fevereiro|феврал[ьяе]",
    "march|mar|marz|maerz|marzo|mars|marco|март[ае]?",
    "april|apr|abril|avril|апрел[ьяе]",
    "may|mai|mayo|maio|ма[йяе]",
    "june|jun|juni|junio|juin|junho|июн[ьяе]",
    "july|jul|juli|julio|juillet|julho|июл[ьяе]",
    "august|aug|agosto|aout|август[ае]?",
    "september|sept?|sep?tiembre|septembre|setembro|сентябр[ьяе]",
    "october|oct|oktober|octubre|octobre|outubro|октябр[ьяе]",
    "november|nov|noviembre|novembre|novembro|ноябр[ьяе]",
    "december|dec|dezember|diciembre|decembre|dezembro|декабр[ьяе]",
]
# Also names or ordinary words: these are months only beside a number or after a word such as "in".
DOUBTFUL_MONTHS = "[a-z]{3}|march|mars|marco|april|avril|mayo|june|juli|julio|august|sept|janeiro|марта|мая"
IN = [
    *"in during since until before after between from last this early late mid".split(),
    *("end of", "start of", "beginning of", "middle of", "week of", "month of", "mois de", "mes de"),
    *"im seit anfang mitte ende en em desde depuis debut fin в с".split(),
]

WEEKDAYS = [
    "monday|montag|lunes|lundi|segunda-feira|понедельник|(?:星期|周|礼拜)一|月曜日?",
    "tuesday|dienstag|martes|mardi|terca(?:-feira)?|вторник|(?:星期|周|礼拜)二|火曜日?",
    "wednesday|mittwoch|miercoles|mercredi|quarta-feira|среду|(?:星期|周|礼拜)三|水曜日?",
    "thursday|donnerstag|jueves|jeudi|quinta-feira|четверг|(?:星期|周|礼拜)四|木曜日?",
    "friday|freitag|viernes|vendredi|sexta-feira|пятницу|(?:星期|周|礼拜)五|金曜日?",
    "saturday|samstag|sabado|samedi|субботу|(?:星期|周|礼拜)六|土曜日?",
    "sunday|sonntag|domingo|dimanche|воскресенье|(?:星期|周|礼拜)[日天]|日曜日?",
]
SEASONS = [
    "spring|fruhling|fruhjahr|primavera|printemps|весной",
    "summer|sommer|verano|ete|verao|летом",
    "autumn|fall|herbst|otono|automne|outono|осенью",
    "winter|invierno|hiver|inverno|зимой",
]

UNITS = {
    "day": "days?|tag(?:e|en)?|dias?|jours?|день|дня|дней|天|日",
    "weekend": "weekend|wochenende|fin de semana|week-end|fim de semana|выходны[ех]|周末|週末",
    "week": "weeks?|wochen?|semanas?|semaines?|недел[юиье]|个?星期|个?礼拜|[周週]間?",
    "month": "months?|monat(?:e|en)?|mes(?:es)?|mois|месяц(?:а|е|ев)?|[个個かヶカケ]月",
    "year": "years?|jahr(?:e|en)?|anos?|ans?|annees?|год[ау]?|лет|年",
}
THIS = "this|diese[nmrs]?|est[ea]|ess[ea]|n?est[ea]|ce|cet|cette|эт(?:ой|ом|и|их|у|им)"
LAST = "last|previous|letzte[nmrs]?|vorige[nmrs]?|vergangene[nmrs]?|pasad[oa]|passad[oa]|прошл[а-я]{2}"
LAST_AFTER = "pasad[oa]|passad[oa]|dernier|derniere|passee?"
PAST = "past|the last|last|letzten|vergangenen|ultim[oa]s|последни[ехй]|最近|过去|過去"
AGO_BEFORE = "vor|hace|il y a|ha|faz"
AGO_AFTER = "ago|back|atras|назад|以?前"

# A fixed phrase, its unit, and how many of those back it lies.
PHRASES = [
    ("day before yesterday|vorgestern|anteayer|antier|avant-hier|anteontem|позавчера|前天|一昨日|おととい", "day", 2),
    ("yesterday|gestern|ayer|hier|ontem|вчера|昨天|昨日|きのう", "day", 1),
    ("last night|anoche|昨晚|昨夜|昨晩", "night", 1),
    ("today|tonight|this (?:morning|afternoon|evening)|heute|hoy|aujourd'hui|hoje|сегодня|今天|今日|今朝", "day", 0),
    ("上个?[周週]末|先週末", "weekend", 1),
    ("week before last|vorletzte woche|позапрошлой неделе|上上个?(?:[周週]|星期)|先々週", "week", 2),
    ("上[个個]?(?:[周週]|星期|礼拜)(?![一二三四五六日天])|先週(?!の?.曜)", "week", 1),
    ("[这這本]个?(?:[周週]|星期)(?![一二三四五六日天])|今週(?!の?.曜)", "week", 0),
    ("上[个個]?月|先月", "month", 1),
    ("[这這本][个個]?月|今月", "month", 0),
    ("去年|昨年", "year", 1),
    ("今年", "year", 0),
]
# "Hier" is French for yesterday, and German for here.
GERMAN = "der|die|das|den|dem|ein|eine|und|ich|wir|ist|sind|was|wie|wo|mit|nicht|von|fur|haben"
LATELY = "recently|lately|the other day|neulich|kurzlich|recientemente|el otro dia|recemment|l'autre jour|recentemente"
LATELY += "|outro dia|недавно|на днях|前几天|最近|先日"

NUMBERS = [
    "an?|one|eine[mr]?|un[ae]?|uma?|одну|один|一",
    "two|(?:a )?couple(?: of)?|zwei|dos|deux|dois|duas|дв[ае]|пару|[二两兩]",
    "three|drei|tres|trois|три|三",
    "four|vier|cuatro|quatre|quatro|четыре|四",
    "five|funf|cinco|cinq|пять|五",
    "six|sechs|seis|шесть|六",
    "seven|sieben|siete|sept|sete|семь|七",
    "eight|acht|ocho|huit|oito|восемь|八",
    "nine|neun|nueve|neuf|nove|девять|九",
    "ten|zehn|diez|dix|dez|десять|十",
]
FEW = "(?:a )?few|several|ein paar|einigen|un[oa]s|quelques|alguns|algumas|несколько|[几数]"

SINCE = "since|after|seit|nach|desde|despues del?|depuis|apres|depois de|после|с"
BEFORE = "before|until|bis|antes del?|avant|до"
BETWEEN = "between|from|zwischen|vo[mn]|entre|del?|du|между|с"
UP_TO = "and|to|until|through|und|bis|y|al?|et|au|e|и|по|до"
