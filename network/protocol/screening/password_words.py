"""What a password is called in languages other than English, and the words that lead from that name to its value."""

import unicodedata


def _words(table: str) -> tuple[str, ...]:
    """Return the table's words in NFKC, as the rules read text, and longest first. An underscore means a space."""
    words = {unicodedata.normalize("NFKC", word).replace("_", " ") for word in table.split()}
    return tuple(sorted(words, key=lambda word: (-len(word), word)))


NOUNS = _words("""
    contraseña contrasena contrasenya senha palavra-passe mot_de_passe passwort kennwort wachtwoord parola_d'ordine
    lösenord adgangskode passord salasana hasło haslo jelszó parolă şifre sifre lozinka
    kata_sandi kata_laluan mật_khẩu mat_khau nenosiri nywila
    пароль парола κωδικός_πρόσβασης
    密码 密碼 口令 パスワード パスコード パスフレーズ 비밀번호 비밀_번호 비번 암호 패스워드
    รหัสผ่าน พาสเวิร์ด ລະຫັດຜ່ານ ពាក្យសម្ងាត់ လျှို့ဝှက်စကား စကားဝှက်
    كلمة_المرور كلمة_مرور كلمة_السر كلمة_سر باسورد رمز_عبور گذرواژه پسورد پاس_ورڈ پاسورڈ סיסמה סיסמא
    पासवर्ड পাসওয়ার্ড ਪਾਸਵਰਡ પાસવર્ડ கடவுச்சொல் పాస్వర్డ్ పాస్\u200cవర్డ్
""")
# These also mean "key", "word", "slogan" or "code", so their value has to look like a password.
AMBIGUOUS_NOUNS = _words("clave parola heslo sandi mdp κωδικός رمز รหัส パス")
PIN_NOUNS = _words("暗証番号 الرقم_السري пин-код")

# "Is", "is now" and "was changed to".
VERBS = _words("""
    es é è e est c'est ist lautet is är er on to je este adalah ialah yaitu là la ni ay era était war será sera
    это будет теперь був це είναι
    是 就是 还是 還是 为 為 改成 改成了 改为 改為 改为了 设为 設為 设置为 設置為 設定為
    设置成 重置为 已改为 已重置为 修改为 如下 就用
    は が を 는 은 이 가 를 을 คือ เป็น ว่า ແມ່ນ ຄື គឺ က မှာ သည်
    هي هو است ہے היא है हे आहे হল হলো হচ্ছে
""")

# The starts of words that a form or a log puts after "Password:", such as "required" and "wrong".
STATES = _words("""
    obligat obligatoi obrigat obbligat requis requerid richiest necesari necessari erforderl verplicht wymagan zorunlu
    wajib gerekli opcional optionn optional facultat opzional incorrec incorret invalid erron errad errat sbagliat
    falsch onjuist ongeldig ungueltig salah hatal oubli olvidad esquecid dimenticat vergess vergeten lupa unuttum
    expirad expire caducad scadut abgelaufen verlopen alterad cambiad modifi gewijzigd diubah redefinid restablecid
    ninguna nenhuma aucun keine nessuna geen brak inconnu desconocid unbekannt confidenc confidentiel geheim rahasia
    pendiente pendente enviad
""")
