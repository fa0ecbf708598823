"""Every secret here is made up, and put together at run time so that no scanner flags it."""

import base64
import random
import string

import pytest

from devmem.redact.secrets import MASK, is_secret_file, redact


def made_up(length, seed=0):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))


WEAK = "hunter" + "2"
RANDOM = made_up(32)
WITH_SIGNS = "k9#t$(" + "q&2v(lx^8@pz" + "-4)w!m7"
ONLY_KINGFISHER_KNOWS = "dd" + "p_" + made_up(36, 1)
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
KEY_LINES = [made_up(64, seed) for seed in range(3)]


@pytest.mark.parametrize(
    ("path", "template", "value"),
    [
        ("a.py", 'password = "§"', "swordfish"),
        ("a.py", 'password = "§"', "correct horse battery"),
        ("a.py", 'DB_PASSWORD: str = "§"', WEAK),
        ("a.py", "config[\"SECRET_KEY\"] = b'§'", "dev"),
        ("a.py", 'os.getenv("DB_PASSWORD", "§")', WEAK),
        ("a.py", 'dsn = "Server=db;Password=§;Port=1"', WEAK),
        ("a.py", 'get("/items?token=§&page=2")', RANDOM),
        ("a.py", 'STRIPE_KEY = "§"', RANDOM),
        ("a.py", 'headers = {"Authorization": "Bearer §"}', "abc123"),
        ("a.py", 'SECRET_KEY = "§"', WITH_SIGNS),
        ("a.py", 'STRIPE_KEY = "§"', WITH_SIGNS),
        ("a.py", 'MAPS_KEY = "§"', "qwnz4hxkt" + "7bvmr2ls" + "jdpg9fcy"),
        ("a.py", 'SECRET_KEY = (\n    "§"\n)', RANDOM),
        ("a.py", 'password = f"§"', WEAK),
        ("a.py", 'password: SecretStr = SecretStr("§")', WEAK),
        ("a.py", 'password: str = Field(default="§")', WEAK),
        ("a.py", 'add_argument("--password", default="§")', WEAK),
        ("a.py", "# Don't commit password='§'", WEAK),
        ("a.py", f'connect(host="{"db." * 50}", password="§")', WEAK),
        ("a.go", 'var jwtSecret = []byte("§")', WEAK),
        ("a.rs", 'let password = String::from("§");', WEAK),
        ("a.cs", 'public string Password { get; set; } = "§";', WEAK),
        ("a.rb", 'connect :password => "§"', "swordfish"),
        ("a.ps1", '$password = ConvertTo-SecureString "§" -AsPlainText', WEAK),
        ("a.json", '{\n  "name": "DB_PASSWORD",\n  "value": "§"\n}', WEAK),
        ("a.plist", "<key>API_KEY</key>\n\t<string>§</string>", WEAK),
        ("a.xml", '<prop key="db.password">§</prop>', "swordfish"),
        ("a.yml", "password: >-\n  §\n", WEAK),
        ("a.yml", "token: §", "ab(" + WITH_SIGNS),
        ("a.ts", "confirmPassword: '§'", WEAK),
        ("a.ts", "const apiKey = process.env.API_KEY || '§'", WEAK),
        ("a.go", 'token := "§"', "abc123def"),
        ("a.rs", 'const API_TOKEN: &str = "§";', "letmein"),
        ("a.json", '{"db": {"password": "§"}}', "p@ss w0rd!"),
        ("a.yml", "  POSTGRES_PASSWORD: §\r\n", "postgres"),
        ("a.yml", 'api_key: "§"', "abcdef"),
        ("a.yml", "- name: DB_PASSWORD\n  value: §\n", WEAK),
        ("a.yml", "pw: ${DB_PASSWORD:-§}", WEAK),
        ("a.yml", "kind: Secret\ndata:\n  conn: §\n", RANDOM),
        ("a.yml", "  conn: §\r\n  other: x\r\n", base64.b64encode(b"db:5432/shop").decode()),
        ("", '  signer: "§"', base64.b64encode(random.Random(1).randbytes(32)).decode()),
        ("a.sh", "export PGPASSWORD=§", "swordfish"),
        ("a.sh", "mysql --password § db", WEAK),
        ("a.sh", "curl -s -u admin:§ https://a.test", "Summer" + "2024!"),
        ("a.xml", "<password>§</password>", "swordfish"),
        ("", "db:\n  password: §\n  port: 1", "swordfish"),
        ("", "[db]\npassword = §", "swordfish"),
        ("", "Set DB_PASSWORD=§ in staging", WEAK),
        ("", "The password is §.", WEAK),
        ("", "The password for the staging database is §", WEAK),
        ("", "Rotate token §", RANDOM),
        ("", "postgres" + "://app:§@localhost/app", "password"),
        ("", "redis" + "://:§@cache.example.com:6379", "p@ss"),
        ("", "mongodb" + "://admin:§@db.corp.io/app", made_up(12)),
        ("", "use §", "gh" + "p_" + "a" * 36),
        ("", "use §", "github_" + "pat_fake1234"),
        ("", "use §", "sk" + "-test1234567890"),
        ("", "use §", "sk_" + "live_abcdef"),
        ("", "use §", "xo" + "xb-1234-abcd"),
        ("", "use §", "AK" + "IAIOSFODNN7EXAMPLE"),
        ("", "use §", "AI" + "zaFakeKey123"),
        ("", "use §", "gl" + "pat-abcdefgh"),
        ("", "\ufeffİ 设计 \0 \udc80 § é", ONLY_KINGFISHER_KNOWS),
        ("node_modules/a.js", "f('§')", ONLY_KINGFISHER_KNOWS),
        ("", "blob §", base64.b64encode(f"use {ONLY_KINGFISHER_KNOWS}".encode()).decode()),
        ("a.py", 'access = "§"', made_up(40)),
    ],
)
def test_only_the_value_is_masked_and_only_once(path, template, value):
    result = redact(template.replace("§", value), path)
    assert result.text == template.replace("§", MASK)
    assert [secret.value for secret in result.secrets] == [value]
    again = redact(result.text, path)
    assert (again.text, again.secrets) == (result.text, ())


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'password = os.environ["DB_PASSWORD"]'),
        ("a.py", "connect(password=password, token=token2, api_key=settings.api_key)"),
        ("a.py", "def login(password: str, token: Token | None = None): ..."),
        ("a.py", 'url = "/login?password=" + password + "&next=home"'),
        ("a.py", 'url = f"postgres://{user}:{password}@{host}/app"'),
        ("a.py", 'token = "identifier"; password_field = "login"; max_tokens = "4096"'),
        ("a.py", 'API_KEY = "your-api-key-here"'),
        ("a.py", "import ghp_import"),
        ("a.py", 'password = getenv("S3_PASSWORD"); token = r"[a-z0-9]+@(?:x|y)*$"'),
        ("a.ts", "const routes = {resetPassword: '/auth/reset/:id', FORGOT_PASSWORD: 'forgot'}"),
        ("a.html", '<a href="/account/password">Edit</a>'),
        ("a.vue", '<Field :password="form.typed" />'),
        ("a.sql", "password VARCHAR2 NOT NULL"),
        ("", "  secret: SignatureKey\n  password: hashed,\npassword: handle it"),
        ("", "Reset password: AUTH-1234"),
        ("", "authorization: basic support for roles"),
        ("", "Add authorization, token validation"),
        ("a.ts", "type = shown ? 'password' : 'hidden-text'"),
        ("a.ts", "if (typeof privateKey === 'object') {}"),
        ("a.ts", "fetch('http://localhost:5173/@vite/client', {Authorization: `Bearer ${t}`})"),
        ("a.yml", "password: ${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\nid-token: write"),
        (
            "a.yml",
            "  type: NodePort\n  kind: ClusterRoleBinding\n  port: 20270104\n  to: windows2022",
        ),
        ("a.yml", "  sha256: " + base64.b64encode(random.Random(1).randbytes(32)).decode()),
        ("a.sh", "PASSWORD=$(cat /run/secret)\nAPI_KEY=$KEY"),
        ("a.json", '{"password": "Password is required", "@inquirer/password": "^5.1.1"}'),
        ("a.css", ".sk-circle10, .task-1234567890 {}"),
        ("a.py", f'pem.replace("{BEGIN}", "").strip()'),
        ("Cargo.lock", 'name = "token"\nchecksum = "' + "3fa9c1d07be2" * 5 + '"'),
        ("", "Fix password: handle empty input. The password is hashed, the secret is sha256."),
        ("", "Revert the token change of " + "3fa9c1d07b" * 4),
    ],
)
def test_references_placeholders_and_hashes_stay(path, text):
    assert redact(text, path).text == text


@pytest.mark.parametrize(
    "template",
    [
        f"{BEGIN}\n§\n§\n§\n{END}\n",
        f"key: |\r\n  {BEGIN}\r\n  §\r\n  §\r\n  §\r\n  {END}\r\n",
        f'{{"private_key": "{BEGIN}\\n§\\n§\\n§\\n{END}\\n"}}',
        f'k = "{BEGIN}\\n" +\n  "§\\n" +\n  "§\\n" +\n  "§\\n" +\n  "{END}"',
        f"{BEGIN}\n§\n§\n§\n\nand the rest was cut off",
        f"the start was cut off\n§\n§\n§\n{END}",
    ],
)
def test_a_private_key_is_masked_line_by_line(template):
    text = template
    for line in KEY_LINES:
        text = text.replace("§", line, 1)
    result = redact(text)
    assert result.text == template.replace("§", MASK)
    assert [secret.label for secret in result.secrets] == ["private key"]
    assert redact(f"see {KEY_LINES[1]}", known=[result.secrets[0].value]).text == f"see {MASK}"


def test_secrets_carry_lines_and_labels_but_never_show_their_value():
    result = redact("\n".join(["é", f"amqp://app:{WEAK}@mq", BEGIN, *KEY_LINES, END]))
    found = [(secret.line, secret.end_line, secret.label) for secret in result.secrets]
    assert found == [(2, 2, "password in a URL"), (4, 6, "private key")]
    assert WEAK not in repr(result)


def test_a_value_is_masked_wherever_else_it_stands():
    text = f'login("{WEAK}")\npassword = "{WEAK}"\n{WEAK}0'
    assert redact(text, "a.py").text == f'login("{MASK}")\npassword = "{MASK}"\n{WEAK}0'


@pytest.mark.parametrize("count", [1, 300])
def test_known_values_are_masked_unless_they_are_ordinary_words(count):
    known = [made_up(20, seed) for seed in range(count)]
    result = redact(
        f"postgres password and x{known[-1]}", known=[*known, "postgres", "password", ""]
    )
    assert result.text == f"postgres password and x{MASK}"


@pytest.mark.parametrize(
    "path", [".env", "a/.env.local", "prod.env", ".npmrc", "id_rsa", "a.pem", ".aws/credentials"]
)
def test_files_of_secrets_are_known_and_so_are_their_backups(path):
    assert is_secret_file(path)
    assert is_secret_file(f"{path}.bak")


@pytest.mark.parametrize("path", [".env.example", "id_rsa.pub", "env.py", "key", "a/credentials"])
def test_templates_public_keys_and_source_are_not_files_of_secrets(path):
    assert not is_secret_file(path)
