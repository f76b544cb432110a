"""What people write where a secret could stand, when they are only talking about one."""

SMALL_WORDS = """
    almost already always another anything anywhere around back behind below beside between cannot down either else
    enough even ever every everything everywhere far get gets got hardly inside kind less like longer made many may
    maybe might much must near need needs neither never next none nothing nowhere off often one ones per pretty quite
    rather really several since somehow something sometimes somewhere soon sort still though today tomorrow unless upon
    use uses via way well whatever within without yes yesterday yet isn aren doesn didn won wasn mine ours yours theirs
    everyone nobody someone last first ask see check characters letters digits numbers symbols words am beim bereits
    dort hier hinter im immer jetzt kein keine leider nie noch nur schon sehr seit uber unter viel vom wieder wird wurde
    ziemlich zum zur uberall algo aqui bastante cada demasiado muy mas nada nunca siempre sin solo ya par sans assez
    chez deja jamais plus sous toujours tres trop celui celle muito demais sempre sem so ja nas nos был всегда где его
    ее за очень под слишком там только тот уже везде нет лежит apparently despite underneath tonight anymore anyway
    instead forever gestern heute ayer hoy ontem hoje aujourd вчера сегодня troppo molto nel nella sul te niet erg op
    het een прошлой прошлом этой этом днях всякий новый другой более работе следующей principios finales mediados siehe
    frag frage fragen voir demander ver vease preguntar pregunta veja perguntar см смотри спросить keins keiner nichts
    ninguna ninguno aucun aucune rien nenhuma nenhum никакой
"""
DESCRIPTIONS = """
    active annoying awful awkward bad basic better blank boring broken case common complex correct crucial custom dead
    decent default different difficult down due dumb easy empty essential expensive false fast fine flaky forgotten free
    garbage good great hard hidden horrible identical important incorrect insecure invalid junk kept key known lame long
    lost lowercase mandatory manual memorable messy missing necessary new nice nonsense null numeric obsolete obvious
    offline ok okay old online open optional out overdue patchy personal plain plaintext poor private public random
    ready right rubbish safe same secret secure sent set short shown silly similar simple slow solid spotty stale
    standard stolen strong stronger stuck stupid sufficient taken temporary tricky true unique unknown unsafe unset
    uppercase valid weak weaker weird worse written wrong alphanumeric biometric automatic confidential str string text
    int bool varchar todo tbd n fibre fiber gigabit mesh only based fact history overkill painful legacy best worst two
    three four five six seven eight nine ten twelve fifteen sixteen twenty thirty specific company business sensitive
    shared mess joke pain hassle nightmare problem abgelaufen alt anders falsch geheim gleich kaputt kompliziert kurz
    lang langsam leer neu schwach sicher stark unsicher weg wichtig pflicht einfach vergessen corta debil dificil
    distinta diferente facil fuerte igual incorrecta larga misma nueva secreta segura vieja obligatoria lento aleatoria
    privada unica compleja sencilla importante ancien change complique court enregistre expire faible faux fort note
    oublie perdu robuste stocke ecrit partage affiche protege genere cache chiffre demande bloque modifie inscrit
    personnel obligatoire sauvegarde lent pessoal individual compartilhada antiga curta forte fraca longa mesma nova
    obrigatoria забыт записан истек надежен сохранен устарел нужен изменен verlopen vergeten kort zwak sterk veilig
    opgeslagen scaduta debole lunga sicura salvata longer shorter simpler harder easier safer comply match include meet
    avoid keep make prevent stop protect reset regain restore recover fix satisfy test check lock block log sign unlock
    follow reflect suit please improve compromis connu inconnu interdit requis introuvable oublié gibberish split
    scattered news segreta vecchia nuova uguale diversa semplice length uralt blöd doof dumm egal gut schlecht schwer
    schwierig bekannt unbekannt korrekt gesperrt geändert gespeichert geknackt verloren stabil simpel komplex
    ingewikkeld moeilijk makkelijk oud nieuw hetzelfde fout goed mala buena tonta antigua absurda ridicula correcta
    invalida valida temporal provisional obvia fatal enorme nul bon mauvais facile difficile nouveau vieux pareil
    complexe ridicule bidon vide boa ruim errada certa velha complexa besta provisoria temporaria ancient awesome
    bulletproof crap crappy cumbersome dull excellent familiar foolproof fragile fresh generic huge inadequate adequate
    inconsistent insane irrelevant lengthy lousy mediocre nasty okayish overlong pathetic perfect permanent predictable
    redundant robust rusty sacred shaky sloppy strict tiny toast tough trash trivial ugly unclear unusual urgent usual
    gone backwards large full half given chosen drawn built spelt burnt thrown sewn beaten overwritten rewritten found
    dealt meant taught bought brought sought begun undone underway pending condivisa scritta nota mejor peor meilleur
    pire melhor pior besser schlechter migliore beter лучше хуже проще сложнее futsch hin dahin gigante gigantesca
    grande pequena terrible
"""
STORES = """
    bitwarden lastpass keepass keepassxc dashlane nordpass proton enpass vaultwarden vault keychain icloud chrome
    firefox safari google apple microsoft authy authenticator yubikey okta sso ldap oauth saml bcrypt scrypt argon
    diceware env doppler manager notebook paper sticker fridge ubiquiti unifi eero starlink comcast xfinity netgear
    eduroam
"""
DESCRIBING_ENDINGS = """
    [^e]ed ing able ible (?<=[^fil])ly ally ully ous ive ful less ized iert lich ada ado ida ido mente ый ий ая ое ые ен
    ан ится ется ются isim[ao] issim[ao] [ai]vel [^l]ig isch bar sam los haft lijk eux euse ique aire [ct]ial [ct]iel
    [tr]ic[ao] oire
"""
# Nouns that end as descriptions do.
NOUNS = """
    avocado tornado colorado eldorado desperado bravado florida canada armada granada nevada cicada enchilada olive
    beehive endive detective locomotive spring lightning duckling dumpling pudding starling sterling darling viking
    herring morning evening stuffing frosting icing sapling earring seedling vegetable turntable timetable constable
    crucible hundred kindred moped bobsled butterfly jelly belly holly lolly melancholy café bébé canapé purée wedding
    gardening fishing camping hiking sailing knitting
"""
UNSPACED = """
    在, 了, 的, 不, 很, 太, 什么, 多少, 我, 一样, 保存, 随机, 生成, 必须, 每, 位, 个, 用, に, を, で, て, ない, ます,
    した, する, いる, 同じ, 管理, 変更, 定期, 秘密, 長, 弱, 強, 毎, 桁, 文字, 必
"""
TECHNOLOGY = """
    1password 2fa 2sv 3ds argon aes sha md rsa ed ecdsa curve chacha pbkdf bcrypt scrypt hmac hs rs es base utf oauth
    auth fido u2f webauthn wpa wep tls ssl x pkcs ipv http ec s3 k8s i18n a11y log4j neo4j h2 web python py django react
    java node next nuxt svelte spring dotnet net html css php vue angular rails postgres postgresql mysql sqlite ubuntu
    debian rhel windows win office microsoft m o ios macos android iphone ipad pixel galaxy yubikey keepass keepassxc
    gpt llama claude qwen gemma mistral esp stm gpio iso soc nist sp pci rfc cve covid wifi wi-fi ax rt-ax ac fritz!box
    fritzbox ps xbox route boto psycopg q fy n26 trading 23andme cl100k_base o200k_base erc us-east us-west eu-west
    eu-central c\\+\\+ at&t r&d q&a recaptcha hcaptcha auth0 keycloak crypt luks fail2ban pop smb nfs socks openssh
    acrobat excel outlook autocad photoshop quickbooks turbotax
"""
SUFFIXES = """
    k m x s h d ms mb gb tb ghz mhz mbps gbps am pm st nd rd th digits? chars? characters? letters? words? bits? bytes?
    days? hours? mins? minutes? months? years? weeks? factor step pin tokens? stellig\\w* значн\\w*
"""
ENDINGS = """
    com org net io dev app ai co uk de fr es br ru cn jp local lan internal txt md json ya?ml toml ini conf cfg env py
    js ts go rs sh pem pub key crt kdbx gpg pdf xlsx docx csv tfvars
"""
