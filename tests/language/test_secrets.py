import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language.secrets import find_secrets, holds_secret
from training import secrets as training

quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)

# Invented, and in parts so that secret scanners pass over this file.
VENDOR_KEY = "gh" + "p_FAKE0000invented1111"
PRIVATE_KEY = "-----BEGIN RSA PRIV" + "ATE KEY-----\nRkFLRWludmVudGVk\nMDA=\n-----END RSA PRIV" + "ATE KEY-----"
DATABASE_URL = "postgres:" + "//app:Invented9" + "@db.example/shop"


def found(text):
    return [text[start:end] for start, end in find_secrets(text)]


@pytest.mark.parametrize(
    ("text", "secrets"),
    [
        ("my router password is plum-Tiger-88.", ["plum-Tiger-88"]),
        ("log in with admin / hunter2", ["hunter2"]),
        ("wifi: correct horse battery", ["correct horse battery"]),
        ("The password for Gran's tablet is rosebud", ["rosebud"]),
        ('The password is "it\'s me 22"', ["it's me 22"]),
        ("user: bob\npassword: tulips\nport: 5432", ["tulips"]),
        ("My PIN is 4821 and my flight is BA2490", ["4821"]),
        ("7731 is the code for the garage", ["7731"]),
        ("Backup codes:\n1234 5678\n8765 4321", ["1234 5678", "8765 4321"]),
        ("Security question: first pet? Biscuit", ["Biscuit"]),
        ("Pay with 4242 4242 4242 4242, 11/29, 321", ["4242 4242 4242 4242", "321"]),
        (f"CI uses {VENDOR_KEY}.", [VENDOR_KEY]),
        (f"{PRIVATE_KEY}\nWhy does this fail?", [PRIVATE_KEY]),
        (f"Connect to {DATABASE_URL}", ["Invented9"]),
        ("I changed the router password to sunflower yesterday", ["sunflower"]),
        ("My laptop opens with paper lion sunday kettle", ["paper lion sunday kettle"]),
        ("The lab machines all use letmein", ["letmein"]),
        ("Spotify: Tr4mpoline!Cat", ["Tr4mpoline!Cat"]),
        ("When Windows asks, type Kestrel88", ["Kestrel88"]),
        ("You need 6042 for the front gate", ["6042"]),
        ("Moje hasło do banku to Wiosna2024", ["Wiosna2024"]),
        ("Die PIN meiner Karte ist 4410", ["4410"]),
        ("Mi contraseña es Girasol#45", ["Girasol#45"]),
        ("Le digicode est 45A12", ["45A12"]),
        ("A senha do e-mail é abacaxi", ["abacaxi"]),
        ("Пароль от почты: ромашка", ["ромашка"]),
        ("我的邮箱密码是Lanhua2030。", ["Lanhua2030"]),
        ("暗証番号は４８２１です", ["４８２１"]),
    ],
)
def test_the_value_is_found_and_the_words_around_it_are_not(text, secrets):
    assert found(text) == secrets


@pytest.mark.parametrize(
    "text",
    [
        "",
        "My password manager is 1Password",
        "The wifi password is on the fridge",
        "My Disney+ password is expired",
        "I forgot my password. My cat is Mittens2.",
        "DB_PASSWORD=${DB_PASSWORD}",
        "Pin numpy to 1.26.4",
        "My zip code is 94110",
        "The song is in the key of F# minor",
        "The token limit is 128000",
        "Deployed 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "3f2504e0-4f89-41d3-9a0c-0305e82c3301",
        "ISBN 978-0-306-40615-7",
        "My password is saved in Firefox",
        "My laptop opens with a fingerprint",
        "Never use letmein as a password",
        "My gamertag is D4rkKn1ght",
        "The garage rent is 1500",
        "Mein Passwort ist zu kurz",
        "パスワードは1Passwordで管理している",
    ],
)
def test_look_alikes_are_kept(text):
    assert not holds_secret(text)


def test_a_long_token_is_covered_to_its_end():
    token = "aB3x" * 500
    assert found(f"token={token} works") == [token]


@pytest.mark.parametrize(
    "piece", ["a", "1 ", '"', "pin=", "密码", "eyJaaaaaaaaa-", "://a:", "key a-a-a-a-a-a-a-a-a-a! ", "Aa1", "hasło "]
)
def test_a_secret_is_found_after_a_long_repetition(piece):
    assert found(piece * (20_000 // len(piece)) + "\n\nMy PIN is 4821")[-1] == "4821"


def test_the_test_half_meets_the_targets():
    caught, falsely_refused = training.scores("test")
    assert caught >= 0.95
    assert falsely_refused <= 0.025


pieces = st.sampled_from(
    ["password", "pin", "code", "door", "token", "login", "seed phrase", "security question", "密码", "İ", "ß", "ﬁ"]
) | st.sampled_from([" ", " is ", ": ", "=", " / ", '"', "'", "\n", ", ", "4821", "Tiger#88", "otter", "是"])


@quick
@given(st.lists(pieces | st.text(max_size=4), max_size=25).map("".join))
def test_spans_are_in_order_apart_and_inside_the_text(text):
    spans = find_secrets(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)
    assert holds_secret(text) == bool(spans)


@quick
@given(st.text(max_size=30), st.from_regex(r"[A-Z][a-z]{3,8}[!#%][0-9]{2,4}", fullmatch=True))
def test_a_stated_password_is_covered_whatever_comes_before(lead, password):
    text = f"{lead}\nMy password is {password}"
    start, end = find_secrets(text)[-1]
    assert start <= len(text) - len(password)
    assert end == len(text)


def test_a_labelled_recovery_phrase_may_be_made_of_everyday_words():
    assert holds_secret("Seed phrase: keep check lock block sign simple strong safe river lemon tiger canoe")
