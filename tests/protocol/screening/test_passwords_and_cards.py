import string

import pytest

from network.protocol.screening import find_secrets

from .generated import card, fill, in_fours

pytestmark = pytest.mark.one_database

WORD = fill("Girasol«digits 4»")

HANDED_OVER = [
    *["senha={}", "A senha é {}.", "a senha do wifi é {}", "DB_SENHA={}", '{{"contraseña": "{}"}}'],
    *["La contraseña es {}", "la clave del servidor es {}", "mot de passe : {}", "Le mot de passe est « {} »"],
    *["motDePasse = '{}'", "Das Passwort für den Server lautet {}", "Das WLAN-Passwort ist {}", "Zugangspasswort: {}"],
    *["La password è {}", "Het wachtwoord is {}", "Hasło to {}", "Lösenordet är {}", "Şifrem: {}", "Parola: {}"],
    *["Kata sandi saya adalah {}", "passwordnya adalah {}", "Mật khẩu của tôi là {}", "Nenosiri ni {}"],
    *["пароль: {}", "Пароль от сервера — {}", "логин admin, пароль {}", "ПАРОЛЬ={}", "Ο κωδικός πρόσβασης είναι {}"],
    *[
        "密码：{}",
        "数据库密码是{}请保密",
        "密碼為「{}」",
        "密码已改为{}。",
        "账号admin密码{}",
        "password是{}",
        "密码我改成了{}",
    ],
    *["パスワードは{}です", "パスワードを{}に変更しました", "【パスワード】{}", "ﾊﾟｽﾜｰﾄﾞ：{}", "パスワードは、{}です"],
    *["PWは{}です", "パス：{}", "密码（临时）：{}", "密码就用{}吧"],
    *["비밀번호는 {}입니다", "비번: {}", "รหัสผ่านคือ{}ครับ", "รหัสผ่านไวไฟคือ {}", "ລະຫັດຜ່ານແມ່ນ{}"],
    *["ពាក្យសម្ងាត់គឺ{}", "စကားဝှက်က{}ပါ", "كلمة المرور هي {}", "وكلمة السر: {}", "رمز عبور: {}", "הסיסמה היא {}"],
    *["मेरा पासवर्ड {} है", "পাসওয়ার্ড হলো {}", "پاس ورڈ {} ہے", "கடவுச்சொல்: {}"],
]


@pytest.mark.parametrize("sentence", HANDED_OVER)
def test_a_password_is_named_in_many_languages(sentence):
    text = sentence.format(WORD)
    assert [text[found.start : found.end] for found in find_secrets(text)] == [WORD]


@pytest.mark.parametrize(
    "text",
    [
        *[
            "senha=girassol",
            "Mot de passe : tournesol",
            "пароль: podsolnuh",
            "密码是xiangrikui。",
            "パスワードはhimawariです",
        ],
        *["密码是«digits 6»", "暗証番号は«digits 4»です", "Das Passwort ist «digits 8»", "пароль: Подсолнух«digits 4»"],
        'password = "我的梅花«digits 4»"',
    ],
)
def test_a_plain_word_or_a_number_can_be_one(text):
    assert find_secrets(fill(text))


@pytest.mark.parametrize(
    "text",
    [
        *["Esqueci minha senha, a senha é obrigatória.", "Senha: obrigatória", "senha=sua_senha", "Senha: incorreta"],
        *[
            "La contraseña es incorrecta",
            "La clave es Python3",
            "Contraseña: mínimo 8 caracteres",
            "Contraseña: olvidada",
        ],
        *["Mot de passe : obligatoire", "Le mot de passe est haché avec SHA-256", "mot de passe : ${DB_PASSWORD}"],
        *["Das Passwort ist abgelaufen.", "Passwort: vergessen", "Passwort zurücksetzen: https://example.com/reset"],
        *["Das Passwort ist AES-256-verschlüsselt", "Das Passwort ist 12-stellig", "Het wachtwoord is verlopen"],
        *["Пароль: неверный", "Пароль должен содержать 12 символов", "Сбросьте пароль Office365", "пароль: ********"],
        *["Kata sandi salah", "Mật khẩu là bắt buộc", "Şifre: gerekli", "Hasło to podstawa", "La parola è importante"],
        *[
            "密码是必填项",
            "密码：忘记了",
            "密码是8-16位",
            "密码是AES-256-GCM加密的",
            "密码是Bitwarden管理的",
            "密码：%DB_PASSWORD%",
        ],
        *[
            "密码是${DB_PASSWORD}即可",
            "密码重置工单是JIRA-1234",
            "密码学是CS2550课程",
            "password：请联系管理员",
            "密码是6个字符",
        ],
        *[
            "パスワードは1Passwordで管理しています",
            "パスワードは2026-11-03に期限切れ",
            "パスワードはbcryptです",
            "パスワードはSlackで送ります",
        ],
        *[
            "パスワードは<your-password>です",
            "パスワードはconfig.yamlに書かないで",
            "パスワードはGitHub2段階認証と別です",
        ],
        *[
            "비밀번호는 8자 이상입니다",
            "비밀번호는 PBKDF2로 해시됩니다",
            "암호화는 TLS1.3입니다",
            "비밀번호를 잊어버렸어요",
        ],
        *["รหัสผ่านต้องมี8ตัวอักษร", "ลืมรหัสผ่าน", "รหัสสินค้าคือ AB12345", "รหัสสินค้า: sku48213", "كلمة المرور غير صحيحة"],
        *["Das Passwort-Formular ist kaputt", "Parola güncelleştiriliyor", "Use --password e --user"],
        *["पासवर्ड गलत है", '{"password": "请输入6位密码"}', "设置API_KEY=${API_KEY}即可，DB_PASSWORD=%DB_PASSWORD%です"],
    ],
)
def test_talk_about_passwords_passes(text):
    assert find_secrets(text) == []


CONNECTION_STRINGS = [
    "Server=db7;Database=orders;User Id=reporter;Password={};",
    "Password={};User ID=reporter;Data Source=db7",
    "Server = db7; User Id = reporter; Password = {}; Encrypt = true",
    '"Default": "Host=db7;Username=reporter;Password={};"',
    "Driver={{ODBC Driver 18 for SQL Server}};Server=db7;UID=reporter;PWD={};",
    "jdbc:sqlserver://db7:1433;user=reporter;password={};encrypt=true",
    "jdbc:mysql://db7/orders?user=reporter&password={}&useSSL=true",
    "jdbc:oracle:thin:reporter/{}@db7:1521:orders",
    "host=db7 dbname=orders user=reporter password={} sslmode=require",
    "host=db7 user=reporter password='{}'",
    "pgsql:host=db7;dbname=orders;user=reporter;password={}",
    "cache7:6380,password={},ssl=True",
    "export DB_PASSWORD={}; ./run",
]


@pytest.mark.parametrize("template", CONNECTION_STRINGS)
def test_a_connection_string_is_blocked_unless_it_has_a_placeholder(template):
    assert all(find_secrets(template.format(value)) for value in ("marmalade", WORD, f"%{WORD}"))
    placeholders = ("%DB_PASSWORD%", "${X}", "<password>", "{password}", "{0}", "****", "myPassword", "$PW", "%s")
    assert [value for value in placeholders if find_secrets(template.format(value))] == []


@pytest.mark.parametrize("value", ["{marm;alade}", "orange marmalade", '"marm;alade"'])
def test_a_connection_strings_password_may_be_quoted_or_have_spaces(value):
    assert find_secrets(f"Server=db7;UID=reporter;PWD={value};")


@pytest.mark.parametrize(
    "code",
    [
        '"Server=" + host + ";User Id=" + user + ";Password=" + secret + ";"',
        "connect(host=host, user=user, password=stored)",
        "this.host=host; this.password=stored;",
        "host = config.host; password = stored;",
    ],
)
def test_code_that_builds_one_passes(code):
    assert find_secrets(code) == []


@pytest.mark.parametrize(
    "sentence", ["db_password = {}", "DB_PASSWORD={}", "the password is {}", "密码是{}", "senha: {}"]
)
def test_a_password_may_start_with_any_symbol(sentence):
    passwords = [symbol + body for symbol in string.punctuation for body in (WORD, fill("kRmw«digits 4»q"))]
    assert [password for password in passwords if not find_secrets(sentence.format(password))] == []


def grouped(number, lengths, gap):
    digits = iter(number)
    return gap.join("".join(next(digits) for _ in range(length)) for length in lengths)


@pytest.mark.parametrize(
    ("prefix", "lengths"),
    [
        *[("62", (4, 4, 4, 4, last)) for last in (1, 2, 3)],
        *[("62", (6, 13)), ("4", (4, 4, 4, 4, 3)), ("3530", (4, 4, 4, 4, 3)), ("6759", (4, 4, 4, 4, 2))],
        *[("4", (4, 4, 5)), ("4", (4, 3, 3, 3)), ("36", (4, 6, 4)), ("37", (4, 6, 5)), ("6070", (4, 4, 4, 4))],
    ],
)
@pytest.mark.parametrize("gap", [" ", "-"])
def test_a_card_has_13_to_19_digits(prefix, lengths, gap):
    number = card(prefix, sum(lengths))
    for sentence, written in [("Charge it to {} please.", grouped(number, lengths, gap)), ("My card is {}.", number)]:
        text = sentence.format(written)
        assert [text[found.start : found.end] for found in find_secrets(text)] == [written]


def test_a_long_card_needs_no_name_but_other_long_numbers_pass():
    number = card("62", 19)
    assert find_secrets(f"Use {number}")
    assert find_secrets(f"order {number}, post {card('17', 19)}, barcode {card('49', 13)}") == []


@pytest.mark.parametrize(("prefix", "length"), [("5018", 12), ("0604", 12), ("1800", 15), ("2131", 15), ("305", 14)])
@pytest.mark.parametrize("sentence", ["Why was {} charged twice?", "cc {}", "The card on file, {}, was declined."])
def test_short_and_old_cards_are_blocked(prefix, length, sentence):
    assert [found.rule for found in find_secrets(sentence.format(card(prefix, length)))] == ["payment_card"]


@pytest.mark.parametrize("sentence", ["The card is for order {}", "Aadhaar card {}", "SIM card {}"])
def test_other_numbers_near_the_word_card_pass(sentence):
    assert find_secrets(sentence.format(card("41", 12))) == []


def test_a_security_code_after_a_card_does_not_hide_it():
    assert all(find_secrets(f"{in_fours(card('53', 16))} {code}") for code in ("123", "12/29", "1229"))
