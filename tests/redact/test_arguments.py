import pytest

from devmem.redact.secrets import MASK, redact

MADE_UP = "Zq07" + "hT7bn2Xe"


@pytest.mark.parametrize(
    "line",
    [
        'requests.get(url, auth=("admin", "{}"))',
        'HTTPBasicAuth("admin", "{}")',
        "smtp.login('bob', '{}')",
        'DriverManager.getConnection(url, "root", "{}")',
        'new NetworkCredential("bob", "{}")',
        "mysql -u root -p{} app",
        "sshpass -p '{}' ssh host",
        "mysql -u root \\\n  -p{} app",
        "keytool -list -storepass {}",
        "requirepass {}",
        'sql.Open("mysql", "root:{}@tcp(db:3306)/app")',
        'variable "db_password" {{\n  type    = string\n  default = "{}"\n}}',
        "redis-cli -h cache -a {}",
        "CREATE USER b IDENTIFIED BY '{}'",
    ],
)
def test_a_password_is_known_by_its_position(line):
    assert redact(line.format(MADE_UP), "a.py").text == line.format(MASK)


@pytest.mark.parametrize(
    "line",
    [
        'login(user, "remember")',
        "mysql -u root -p app",
        'mysql -p"$DB_PASSWORD"',
        'curl -u "admin:$API_TOKEN" https://a.test',
        "mkdir -p build2024",
        'connect(host, "db2.local")',
    ],
)
def test_other_arguments_are_left(line):
    assert redact(line, "a.sh").text == line
