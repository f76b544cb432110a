"""The words that announce a secret, and those that say a value is something else.

English comes first in each list, then German, Spanish, French, Portuguese, Russian, Chinese and Japanese.
`matching.alternatives` explains the notation.
"""

PASSWORDS = """
    *password, passwords, pass word, passwd, pasword, passwrd, passowrd, pswd, psw, pwd, pw, p/w, pass phrase, psk,
    passcode, pass code, wifi key, wi fi key, wifi code, wi fi code, wpa key, network key, network security key,
    safe word, code word, memorable word, secret word, memorable information, *passwort, *kennwort, wlan schlüssel,
    wlan code, netzwerkschlüssel, contraseña, contrasenya, clave de acceso, clave del wifi, clave wifi, frase de paso,
    mot de passe, mdp, phrase de passe, code wifi, code du wifi, clé wifi, clé wpa, senha, palavra passe, пароль,
    пароля, паролем, пароли, парольная фраза, кодовое слово, parola, 密码, 密碼, 口令, パスワード, パスコード,
    パスフレーズ, 合言葉, 暗号化キー, *wachtwoord, master pass, admin pass, root pass, wifi pass, login phrase,
    unlock phrase, unlock word, duress word, parola d'ordine, contra seña, requirepass, storepass, keypass, vault pass,
    ssh pass, sudo pass, db pass, email pass, account pass, wpa2 key, wpa3 key, wep key, wireless key, wlan key,
    router key, pre shared key, hotspot key
"""
# These also mean other things, so a plain word after them is not taken for a password.
MAYBE_PASSWORDS = """
    pass, p:, passkey, clave, пасс, パス, master:, magic word, 1password
"""
PINS = """
    pin, pins, pin code, pin number, mpin, puk, cvv, cvc, ccv, keycode, key code, steam guard, geheimzahl, geheimnummer,
    prüfnummer, prüfziffer, kartenprüfnummer, türcode, haustürcode, torcode, alarmcode, tresorcode, zahlencode,
    zahlenkombination, tresorkombination, safecode, garagencode, zugangscode, sicherheitscode, entsperrcode, einmalcode,
    bestätigungscode, wiederherstellungscode*, handypin, nip, número secreto, digicode, cryptogramme, пин, пин код*,
    验证码, 驗證碼, 安全码, 校验码, 动态码, 恢复码, 备用码, 解锁码, 门禁码, 暗証番号, 暗証, 解錠番号, pincode, pinkod*,
    passnumber, pass number, sim lock, secret number, tpin, atm number, toegangscode, authenticator recovery,
    2fa recovery, profile lock, app lock, screen lock, child lock, host key, host code, moderator code,
    bank security number, card security number, online security number, digit number on my card,
    digit number on the card, digits on my card
"""
# These also name a technology or a colour, so a number merely nearby is not enough.
MAYBE_PINS = "otp, totp, 2fa, mfa, cid, csc, tan, authenticator shows, authenticator says"
# A code is a secret only near one of the LOCKS.
CODES = """
    code, codes, combination, combo, digits, kombination, código, códigos, combinación, combinaison, combinação,
    segredo, код, кода, коды, кодом, шифр, комбинация, 代码, コード, 番号, ナンバー, codice, kod, kode, koden
"""
LOCKS = """
    door*, gate, gates, alarm, safe, lock*, padlock, unlock*, keypad, entry, entrance, access, building, shed, vault,
    room, office, gym, pool, studio, cabin, cabinet, intercom, buzzer, lobby, voicemail, screen, disarm*, get in*,
    key box, suitcase, luggage, phone, atm, till, iphone, ipad, tablet, house, flat, apartment, airbnb, storage,
    barrier, elevator, lift, mailbox, parental, security, backup, back up, recovery, one time, verification, verify,
    login, log in, sign in, authenticat*, two factor, two step, 2fa, sms, texted, reset, secret, scratch, activation,
    card, visa, mastercard, amex, bank, *tür, *tor, *schloss, *tresor, alarmanlage, schlüssel*, spind, handy, eingang,
    puerta, portal, portón, alarma, caja fuerte, candado, cerradura, garaje, acceso, seguridad, verificación,
    recuperación, respaldo, desbloqueo, tarjeta, porte, portail, alarme, coffre, cadenas, immeuble, entrée, accès,
    sécurité, secours, vérification, récupération, carte, confidentiel, déverrouillage, clés, porta, portão, portaria,
    cofre, cadeado, fechadura, garagem, acesso, segurança, verificação, recuperação, desbloqueio, cartão, двер*,
    домофон*, подъезд*, сейф*, сигнализаци*, замка, замок, ворот*, калитк*, гараж*, доступа, смс, подтверждения,
    резервн*, восстановления, одноразов*, разблокировки, безопасности, карт*, 门, 锁, 保险, 备用, 恢复, 玄関, ドア,
    金庫, ロック, 鍵, 認証, 確認, セキュリティ, バックアップ, リカバリー, ワンタイム, キーボックス, 解除, bancomat,
    cancello, cassaforte, allarme, deur, kluis, drzwi, domofon*, dörr*, opener, téléphone, portable, teléfono, móvil,
    celular, телефон*, laptop, computer, installer, admin, supervisor, override, duress, thermostat, printer, copier,
    radio, sim, tv, keychain, icloud, banking, digit, wallet, account recovery, sim card, debit, router, wifi, boot,
    passcode, büro, haus, wohnung, oficina, bureau, escritório, офис*, pickup, pick up, collection, locker, cage,
    cupboard, closet, cellar, basement, barn, stable, workshop, warehouse, fence, hut, cottage, clubhouse, bin store,
    laundry, car park, parking, *garage, deposit box, cash box, strongbox, briefcase, service menu, чемодан*, maleta,
    valise, koffer*, mala
"""
OTHER_CODES = """
    zip, postal, area, country, dialling, dialing, error, status, exit, fault, promo, discount, coupon, voucher,
    referral, sort, swift, bank code, branch, tax, course, product, colour, color, paint, source, dress, qr, bar,
    airport, booking, billing, cost, project, model, part, sku, building code, fire, lines of, hs, class, gpio,
    delivery, address, india, bangalore, bengaluru, mumbai, delhi, pune, chennai, hyderabad, kolkata, live in, lives in,
    employee, staff, job, store, item, event, station, module, diagnos*, fehler*, produkt*, artikel*, producto, produit,
    produto, curso, cours, товар*, erreur, erro, descuento, desconto, ошибк*, город*, почтов*, 错误, 邮政, エラー, 郵便,
    電話, 部屋, 注文, couleur, colores, cor, farb*, цвет*, barres, barras, client, cliente, customer, kunden*, société,
    empresa, firma, company code, naics, sic, ape, naf, cnae, post code, post office, receipt, transaction, reason
"""
# What is done to a lock, or the lock itself, with no word for the code.
OPENERS = """
    keypad, lockbox, lock box, door opener, luggage lock, smart lock, combination lock, alarmanlage, opens the,
    gets you in*, gets you through, lets you in*, key safe, key box, padlock, bike lock, unlock, unlocks, disarm,
    disarms, disarmed, opens with, open with, opens on, to get in*, to open, punch in, punch, key in, on the back,
    zahlenschloss, fahrradschloss, schlüsselsafe, entsperr*, se abre con, desbloque*, s'ouvre avec, abre com,
    открывается, домофон, 门禁, 解锁, オートロック, キーボックス, ダイヤル錠, garage opener, gate opener, gets in with,
    get in with, gets me in*, gets us in*, at the atm
"""
DOORS = "door, gate, alarm, safe, garage, lock, voicemail, haustür, tresor, alarma, alarme, сейф, 金庫"
KEYS = """
    api key, api keys, access key, secret key, private key, license key, licence key, license code, licence code,
    product key, recovery key, encryption key, master key, signing key, app key, auth key, activation key, account key,
    setup key, *token, *secret, bearer, pat, session cookie, auth cookie, sessionid, totp seed, 2fa seed, api schlüssel,
    lizenzschlüssel, clave api, clave de api, clave de la api, clave secreta, clave privada, secreto, clé api,
    clé d'api, clé secrète, clé privée, jeton, chave de api, chave da api, chave api, chave secreta, chave privada,
    токен*, секрет, api ключ, ключ api, секретный ключ, приватный ключ, 密钥, 秘钥, 私钥, 令牌, 金鑰, トークン, 秘密鍵,
    シークレット, apiキー, アクセスキー, filevault recovery, bitlocker recovery, appid, community string, shared key,
    stream key, deploy key, service key, admin key, server key
"""
MAYBE_KEYS = "licence:, license:, key, keys, auth, *schlüssel, clé, clef, chave, llave, ключ, キー"
OTHER_KEYS = """
    public, publishable, pub, primary, foreign, partition, sort, cache, idempotency, object, s3, redis, translation,
    design, project, issue, citation, site, host, gpg, pgp, fingerprint, contract, address, pix, öffentlich*, pública,
    publique, публичн*, открыт*, 公开, 公開
"""
LOGINS = """
    login, logins, log in, logs in, logon, log on, log into, logs into, sign in, signs in, sign into, signin,
    credential, credentials, creds, basic auth, username, user name, zugangsdaten,
    anmeldedaten, zugang, anmeldung, benutzer*, credenciales, usuario, acceso, entro, identifiant*, connexion, connecte,
    credenciais, acesso, логин, вход, доступ, 账号, 帐号, 账户, 登录, 用户名, ログイン, アカウント
"""
NETWORKS = "wifi, wi fi, wlan, hotspot, вайфай, вай фай"
QUESTIONS = """
    security question*, security answer*, secret question*, secret answer*, recovery question*, recovery answer*,
    challenge question*, verification question*, memorable answer, memorable place, security q, security word,
    for account recovery, bank asks, bank question, recovery q, sicherheitsfrage*, sicherheitsantwort, geheimfrage,
    pregunta de seguridad, pregunta secreta, respuesta secreta, respuesta de seguridad, question secrète,
    question de sécurité, réponse secrète, pergunta de segurança, pergunta secreta, resposta secreta,
    resposta de segurança, секретн* вопрос*, контрольн* вопрос*, 密保, 安全问题, 秘密の質問, セキュリティの質問,
    maiden name, security check, answer i give, answer i use, answer i gave
"""
PHRASES = """
    seed, seed phrase, seed words, recovery phrase, recovery words, backup phrase, backup words, secret phrase,
    mnemonic, wallet phrase, wallet words, wallet backup, 12 words, 24 words, twelve words, metamask, trezor,
    wiederherstellungsphrase, frase semilla, frase de recuperación, phrase de récupération, phrase secrète,
    frase de recuperação, frase semente, сид фраз*, seed фраз*, мнемони*, фраза восстановления, секретная фраза, 助记词,
    助記詞, シードフレーズ, リカバリーフレーズ, 復元フレーズ, ニーモニック, wallet:, ledger words, ledger phrase,
    ledger backup, wallet seed, restore words, restore phrase
"""

IS = """
    is, are, was, its, it's, be, equals, reads, remains, becomes, ist, lautet, lauten, sind, war, heißt, es, son, era,
    est, c'est, sont, était, é, são, это, теперь, 是, 为, 為, 改成, 设成, 换成, は, が, has been, has always been,
    stays, used to be, will be, ends up being, reste, bleibt, sigue siendo, continua, остается
"""
CHANGES = """
    chang*, set, sets, reset, updat*, switched, rotated, made, geändert, gesetzt, cambi*, mudei, troquei, alterei,
    mudou, смени*, поменя*, измени*, modifié, remplacé, mis, puse, geaendert
"""
INTO = "to, as, auf, zu, a, por, en, pour, para, на"
FILLERS = """
    now, still, just, simply, currently, always, usually, actually, literally, probably, also, btw, either, the word,
    the words, all lowercase, all caps, all one word, one word, * words, 3 words, 4 words, 5 words, 6 words, the number,
    the phrase, set to, jetzt, einfach, immer noch, ahora, maintenant, désormais, toujours, le, el, agora, o, просто,
    такой, yet, again, apparently, really, officially, going to be, been, back to, seit *, ab sofort, nun, desde *,
    depuis *
"""
# What leads from a label to what the secret is for: "the password *for* the router".
FOR = """
    for, to, on, at, of, in, from, i, we, that, she, he, they, here, everywhere, für, fürs, vom, von, zum, zur, des,
    der, im, am, bei, de, del, para, du, pour, d, do, da, dos, das, от, для, к, на, в, у, della, di, per, voor, van,
    nueva, nuevo, actual, nova, novo, atual, actuel
"""
PLACES = "in, on, at, via, from, under, into, for, of, by, im, en, dans, em, no, в, 在"
CLAUSES = """
    and, but, because, so, which, when, while, since, if, und, aber, weil, y, pero, porque, et, mais, mas, и, но, а
"""
PRONOUNS = "it, its, one, mine, ours, which, es, er, ele, ela, c'est, он"
# With one of these beside it, a label names a subject and not a value: "password manager", "longitud de la clave".
SUBJECTS = """
    manager*, policy, policies, rule*, length, reset, resets, field*, form, hash*, hint, strength, generator, prompt,
    expir*, rotation, requirement*, complexity, protect*, vault, app, store, storage, limit*, count*, budget, usage,
    window, lifetime, ttl, guid*, hygiene, security, auth*, sharing, recovery, change, name, names, id, ids, format,
    prefix, type, size, header, endpoint, page, screen, flow, file, path, location, provider, method, validation,
    minimum, maximum, min, max, history, ticket, bug, issue, service, system, library, algorithm, cost, price,
    fingerprint, url, email, reader, pad, gestor*, administrador*, política*, longitud, gestionnaire*, politique,
    longueur, gerenciador*, tamanho, richtlinie, länge, менеджер*, политик*, длин*, сброс*, 管理, 策略, 长度, 规则,
    重置, 上限, 数, 学, マネージャ, ポリシー, 長さ, リセット, tip, tips, advice, habit*, trick, strategy, scheme,
    approach, routine, problem*, game, setup, tool, plugin, extension, module, feature, checker, book, list, standard*,
    situation, pet peeve, philosophy, preference, style, training, audit, vendor, solution, keeper, input, column,
    table, plan, subscription, team, owner
"""
# What names the value after it as something other than a secret.
IDENTIFIERS = """
    order, ticket, case, issue, bug, invoice, tracking, parcel, reference, ref, booking, confirmation, serial, imei,
    iccid, isbn, ean, barcode, iban, ssid, driving licence, passport, policy, claim, commit, hash, sha, checksum,
    digest, fingerprint, uuid, guid, id, version, build, release, branch, model, part, port, room, unit, suite, apt,
    flight, extension, ext, call, tel, error, rfc, iso, pr, public, address, sheet, doc, folder, playlist, video,
    timestamp, handle, gamertag, named, called, bestell*, rechnung*, sendung*, pedido, factura, seguimiento, commande,
    facture, colis, rastreio, заказ*, трек*, 订单, 单号, 注文, 追跡
"""
ENTERING = """
    with, using, use, enter, type, press, dial, key, try, need, its, it's, mit, con, avec, com, набери, введи, 用, 输入
"""
USERS = """
    user, username, user name, login, ssid, network, benutzer*, usuario, identifiant, utilisateur, логин, 账号, 用户名
"""
UNITS = """
    digit*, char*, letters, words, bit, bits, byte*, day*, hour*, min, mins, minute*, sec, secs, second*, ms, week*,
    month*, year*, times, attempts, tries, token*, line*, users, people, entries, accounts, items, rounds, iterations,
    steps, euro*, dollar*, pounds, usd, eur, percent, per, mbps, mm, kg, km, miles, street, st, road, avenue, am, pm,
    zeichen, stellen, ziffern, tage*, caracteres, dígitos, días, chiffres, jours, символ*, цифр*, дней, знак*, 位, 个,
    天, 次, 年, 元, 桁, 文字, 日, 回, 円, coins, points, gems, credits, stars, xp, gold, members, followers, pages,
    photos, files, pieces, units, feet, ft, metres, meters, litres, yen, rupees, plätze
"""
CARDS = """
    card, cards, visa, mastercard, amex, american express, discover, maestro, debit, credit, cc, exp, expiry, expires,
    cvv, cvc, *karte, karten*, kreditkarten*, tarjeta, carte, cb, cartão, карт*, 卡, カード, クレカ
"""
OTHER_CARDS = """
    application, library, loyalty, membership, member, sim, transit, oyster, rewards, frequent flyer, insurance,
    student, id card, clubcard, imei, iban, bibliothek*, biblioteca, fidélité, 身份证, 会员, 会員
"""
DEFAULT_PASSWORDS = frozenset("admin password root toor changeme letmein qwerty raspberry alpine 1234 12345".split())
NUMBER_WORDS = """
    zero, oh, one, two, three, four, five, six, seven, eight, nine, double, null, eins, zwei, drei, vier, fünf, sechs,
    sieben, acht, neun, cero, uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, un, deux, trois, quatre, cinq,
    sept, huit, neuf, um, dois, quatro, sete, oito, nove, ноль, один, два, три, четыре, пять, шесть, семь, восемь,
    девять, 零, 〇, 一, 二, 三, 四, 五, 六, 七, 八, 九
"""
# What a password guards, or where one is kept.
GUARDED = """
    account*, admin*, root, sudo, master, vault, login*, log in*, logs in*, sign in*, get in*, gets in*, unlock*,
    access, router, wifi, wi fi, wlan, network, vpn, vps, nas, ssh, ftp, sftp, rdp, server*, database, db, machine*,
    laptop, computer, pc, portal, site*, email, mail, gmail, outlook, bank*, paypal, netflix, amazon, spotify, icloud,
    apple id, facebook, bitwarden, keepass*, lastpass, 1password, dashlane, default, encrypt*, decrypt*, everything,
    everywhere, konto, cuenta, compte, conta, аккаунт*, website*, apps, windows, mac, steam, shopping
"""
HANDLES = """
    nick*, alias, tag, battletag, username, user name, screen name, name, names, go by, goes by, discord, twitch, xbox,
    psn, channel, band, artist, album, song, clan, team, guild, hostname, promo, coupon, discount, voucher, regex,
    formula, cell, podcast, film, movie, brand, hashtag, motto, slogan, title
"""
# With one of these near it, a well-known password is an example and not someone's own.
ADVICE = """
    never, avoid*, ban, bans, banned, block*, reject*, such as, passwords, worst, weak*, common*, popular, bad,
    terrible, example*, comic, xkcd, joke*, meme, named, called, people, nobody, should*, stop*, keyboard*, layout,
    song, virus, worm, don't use, not use, not to use, do not
"""
TAKES = """
    uses, used, takes, accepts, needs, wants, and, to, by, still, just, always, now, remember, need, behind, code, uso,
    utilizo, utilise, benutze, nutze, использую, is set to, lock, has
"""
# In these languages, a password is found by its digits or symbols only.
OTHER_PASSWORDS = """
    hasło, hasła, haslo, heslo, jelszó*, jelszav*, lösenord*, passord*, adgangskode*, kodeord*, salasana*, şifre*,
    parolam, lozinka, geslo, kata sandi, sandi, mật khẩu, nenosiri, κωδικός, κωδικό, סיסמה, הסיסמה, סיסמת, كلمة المرور,
    كلمة السر, كلمة مرور, رمز عبور, पासवर्ड, পাসওয়ার্ড, รหัสผ่าน, 비밀번호, 비번, 암호, 패스워드
"""
# What opens the words that trail after a value: "sunflower *until* Friday".
TRAILERS = """
    for, at, on, with, by, in, from, until, till, after, before, despite, as, like, without, except, everywhere,
    yesterday, today, tonight, tomorrow, last, this, these, earlier, recently, again, anyway, apparently, too, though,
    i think, i believe, a few, a while, a week, a month, two, currently, nowadays, right now, please, geändert, gesetzt,
    seit, bis, mit, für, ayer, hoy, desde, hasta, esta, hier, depuis, ce matin, pour, ontem, hoje, вчера, сегодня, для,
    geandert, followed by, plus, spelled, spelt, backwards
"""
METHODS = """
    face, facial, finger*, thumb*, touch, voice, iris, biometric*, recognition, sensor, scan*, reader, card, badge, key,
    keys, token*, app, watch, phone, sign, factor, step, auth*, code*, pin, pass*, link*, mail, email, account*,
    credential*, encryption, hardware, software, windows, disk, mode, screen, login, default, settings, tabs
"""
# What is done with a password.
GETTING_IN = """
    logs in*, logged in*, logs on*, signs in*, signed in*, get in*, gets in*, get on, gets on, me in*, you in*, us in*,
    unlock*, locked with, decrypt*, encrypted with, protected, secured, authenticate, type, typing, enter, asks, asked,
    prompt*, sudo, join the network, opens with, open with, to open, to access, lock screen, einlogg*, anmeld*, logge,
    melde, entsperr*, eingeben, entrar, entro, acceder, iniciar sesión, desbloque*, connecter, connecte, déverrouill*,
    acessar, logar, войти, захожу, вхожу, входа, разблокир*, 登录, 解锁, ログイン, ロック, get onto, gets onto, root on,
    root is, log in, log into, logging in*, log on, log onto, sign in, sign into, signing in*, s'ouvre avec,
    se abre con, abre com, öffnet mit
"""
# What a number is keyed into, and what makes a number near it a mere amount.
KEYPADS = """
    door, doors, gate, gates, safe, garage, lock, padlock, locks, locked, unlock*, lockbox, keypad, arm, disarm*,
    spare key, key box, parental control*, screen time, voicemail, atm, cash machine, cashpoint, let yourself in, buzz*,
    intercom, security system, burglar alarm, house alarm, *tür, *schloss, entsperr*, puerta, candado, caja fuerte,
    cajero, desbloque*, porte, portail, cadenas, coffre, déverrouill*, porta, portão, cofre, cadeado, двер*, домофон*,
    сейф*, замок, замка, разблокир*, 锁, 门禁, 保险箱, ロック, 金庫, *tresor, get into the, get in the, entrance,
    entry panel, barrier, turnstile, to enter, have to type, hoftor, garagentor, gartentor, tor, desactiva con,
    désactive avec, desativa com, отключается
"""
AMOUNTS = """
    cost*, price*, paid, pay, budget, quote*, worth, limit, size, width, wide, height, weigh*, number, no, nr, year,
    built, dates, made, open from, opens at, closes, time is, fee, rent, balance, withdraw*, score, rating, series,
    type, elevation, port, timeout, pid, kostet, cuesta, coûte, custa, стоит, count, next door, doors down, live, lives,
    steps, points, sat, gre, gmat, exam, programme, program, university, college, school, course, top, holds, fits,
    seats, capacity, visitors, competition, race, contest, raffle
"""
WORKS = """
    works, opens, unlocks, gets, lets, will, should, does, then, as, ein, now, again, every*, each, before, auf
"""
# Near these, a pin is a postal code or a part.
OTHER_PINS = """
    zip, postal, post office, area, delivery, address, india, bangalore, bengaluru, mumbai, delhi, pune, chennai,
    hyderabad, kolkata, live in, lives in, gpio, part, model, sku, module, error, product, colour, color
"""
