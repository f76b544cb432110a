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
    пароля, паролем, пароли, парольная фраза, кодовое слово, parola, wachtwoord, 密码, 密碼, 口令, パスワード,
    パスコード, パスフレーズ, 合言葉, 暗号化キー
"""
# These also mean other things, so a plain word after them is not taken for a password.
MAYBE_PASSWORDS = "pass, p:, passkey, clave, пасс, パス"
PINS = """
    pin, pins, pin code, pin number, mpin, puk, cvv, cvc, ccv, keycode, key code, steam guard, geheimzahl, geheimnummer,
    prüfnummer, prüfziffer, kartenprüfnummer, türcode, haustürcode, torcode, alarmcode, tresorcode, zahlencode,
    zahlenkombination, tresorkombination, safecode, garagencode, zugangscode, sicherheitscode, entsperrcode, einmalcode,
    bestätigungscode, wiederherstellungscode*, handypin, nip, número secreto, digicode, cryptogramme, пин, пин код*,
    验证码, 驗證碼, 安全码, 校验码, 动态码, 恢复码, 备用码, 解锁码, 门禁码, 暗証番号, 暗証, 解錠番号
"""
# These also name a technology or a colour, so a number merely nearby is not enough.
MAYBE_PINS = "otp, totp, 2fa, mfa, cid, csc, tan, authenticator shows, authenticator says"
# A code is a secret only near one of the LOCKS.
CODES = """
    code, codes, combination, combo, digits, kombination, código, códigos, combinación, combinaison, combinação,
    segredo, код, кода, коды, кодом, шифр, комбинация, 代码, コード, 番号, ナンバー
"""
LOCKS = """
    door*, gate, gates, alarm, safe, garage, lock*, padlock, unlock*, keypad, entry, entrance, access, building, shed,
    vault, room, office, gym, pool, studio, cabin, cabinet, intercom, buzzer, lobby, voicemail, screen, disarm*,
    get in*, key box, suitcase, luggage, phone, atm, till, iphone, ipad, tablet, house, flat, apartment, airbnb,
    storage, barrier, elevator, lift, mailbox, parental, security, backup, back up, recovery, one time, verification,
    verify, login, log in, sign in, authenticat*, two factor, two step, 2fa, sms, texted, reset, secret, scratch,
    activation, card, visa, mastercard, amex, bank, *tür, *tor, *schloss, *tresor, alarmanlage, schlüssel*, spind,
    handy, eingang, puerta, portal, portón, alarma, caja fuerte, candado, cerradura, garaje, acceso, seguridad,
    verificación, recuperación, respaldo, desbloqueo, tarjeta, porte, portail, alarme, coffre, cadenas, immeuble,
    entrée, accès, sécurité, secours, vérification, récupération, carte, confidentiel, déverrouillage, clés, porta,
    portão, portaria, cofre, cadeado, fechadura, garagem, acesso, segurança, verificação, recuperação, desbloqueio,
    cartão, двер*, домофон*, подъезд*, сейф*, сигнализаци*, замка, замок, ворот*, калитк*, гараж*, доступа, смс,
    подтверждения, резервн*, восстановления, одноразов*, разблокировки, безопасности, карт*, 门, 锁, 保险, 备用, 恢复,
    玄関, ドア, 金庫, ロック, 鍵, 認証, 確認, セキュリティ, バックアップ, リカバリー, ワンタイム, キーボックス, 解除
"""
OTHER_CODES = """
    zip, post, postal, area, country, dialling, dialing, error, status, exit, fault, promo, discount, coupon, voucher,
    referral, sort, swift, bank code, branch, tax, course, product, colour, color, paint, source, dress, qr, bar,
    airport, booking, billing, cost, project, model, part, sku, building code, fire, lines of, hs, class, gpio,
    delivery, address, india, bangalore, bengaluru, mumbai, delhi, pune, chennai, hyderabad, kolkata, live in, lives in,
    employee, staff, job, store, item, event, station, module, diagnos*, fehler*, produkt*, artikel*, producto, produit,
    produto, curso, cours, товар*, erreur, erro, descuento, desconto, ошибк*, город*, почтов*, 错误, 邮政, エラー, 郵便,
    電話, 部屋, 注文
"""
# What is done to a lock, or the lock itself, with no word for the code.
OPENERS = """
    keypad, lockbox, lock box, door opener, luggage lock, smart lock, combination lock, alarmanlage, opens the,
    gets you in*, gets you through, lets you in*, key safe, key box, padlock, bike lock, unlock, unlocks, disarm,
    disarms, disarmed, opens with, open with, opens on, to get in*, to open, punch in, punch, key in, on the back,
    zahlenschloss, fahrradschloss, schlüsselsafe, entsperr*, se abre con, desbloque*, s'ouvre avec, abre com,
    открывается, домофон, 门禁, 解锁, オートロック, キーボックス, ダイヤル錠
"""
DOORS = "door, gate, alarm, safe, garage, lock, voicemail, haustür, tresor, alarma, alarme, сейф, 金庫"
KEYS = """
    api key, api keys, access key, secret key, private key, license key, licence key, license code, licence code,
    product key, recovery key, encryption key, master key, signing key, app key, auth key, activation key, account key,
    setup key, *token, *secret, bearer, pat, session cookie, auth cookie, sessionid, totp seed, 2fa seed, api schlüssel,
    lizenzschlüssel, clave api, clave de api, clave de la api, clave secreta, clave privada, secreto, clé api,
    clé d'api, clé secrète, clé privée, jeton, chave de api, chave da api, chave api, chave secreta, chave privada,
    токен*, секрет, api ключ, ключ api, секретный ключ, приватный ключ, 密钥, 秘钥, 私钥, 令牌, 金鑰, トークン, 秘密鍵,
    シークレット, apiキー, アクセスキー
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
    maiden name
"""
PHRASES = """
    seed, seed phrase, seed words, recovery phrase, recovery words, backup phrase, backup words, secret phrase,
    mnemonic, wallet phrase, wallet words, wallet backup, 12 words, 24 words, twelve words, metamask, trezor,
    wiederherstellungsphrase, frase semilla, frase de recuperación, phrase de récupération, phrase secrète,
    frase de recuperação, frase semente, сид фраз*, seed фраз*, мнемони*, фраза восстановления, секретная фраза, 助记词,
    助記詞, シードフレーズ, リカバリーフレーズ, 復元フレーズ, ニーモニック
"""

IS = """
    is, are, was, its, it's, be, equals, reads, remains, becomes, ist, lautet, lauten, sind, war, heißt, es, son, era,
    est, c'est, sont, était, é, são, это, теперь, 是, 为, 為, 改成, 设成, 换成, は, が
"""
CHANGES = """
    chang*, set, sets, reset, updat*, switched, rotated, made, geändert, gesetzt, cambi*, mudei, troquei, alterei,
    mudou, смени*, поменя*, измени*
"""
INTO = "to, as, auf, zu, a, por, en, pour, para, на"
FILLERS = """
    now, still, just, simply, currently, always, usually, actually, literally, probably, also, btw, either, the word,
    the words, all lowercase, all caps, all one word, one word, * words, 3 words, 4 words, 5 words, 6 words, the number,
    the phrase, set to, jetzt, einfach, immer noch, ahora, maintenant, désormais, toujours, le, el, agora, o, просто,
    такой
"""
# What leads from a label to what the secret is for: "the password *for* the router".
FOR = """
    for, to, on, at, of, in, from, i, we, that, she, he, they, here, everywhere, für, fürs, vom, von, zum, zur, des,
    der, im, am, bei, de, del, para, du, pour, d, do, da, dos, das, от, для, к, на, в, у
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
    重置, 上限, 数, 学, マネージャ, ポリシー, 長さ, リセット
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
    天, 次, 年, 元, 桁, 文字, 日, 回, 円
"""
CARDS = """
    card, cards, visa, mastercard, amex, american express, discover, maestro, debit, credit, cc, exp, expiry, expires,
    cvv, cvc, *karte, karten*, kreditkarten*, tarjeta, carte, cb, cartão, карт*, 卡, カード, クレカ
"""
OTHER_CARDS = """
    application, library, loyalty, membership, member, sim, transit, oyster, rewards, frequent flyer, insurance,
    student, id card, clubcard, imei, iban, bibliothek*, biblioteca, fidélité, 身份证, 会员, 会員
"""
DEFAULT_PASSWORDS = frozenset({"admin", "password", "root", "toor", "changeme", "letmein", "qwerty", "1234", "12345"})
NUMBER_WORDS = """
    zero, oh, one, two, three, four, five, six, seven, eight, nine, double, null, eins, zwei, drei, vier, fünf, sechs,
    sieben, acht, neun, cero, uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, un, deux, trois, quatre, cinq,
    sept, huit, neuf, um, dois, quatro, sete, oito, nove, ноль, один, два, три, четыре, пять, шесть, семь, восемь,
    девять, 零, 〇, 一, 二, 三, 四, 五, 六, 七, 八, 九
"""
