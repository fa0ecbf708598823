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
        "mkdir -p build2024",
        'connect(host, "db2.local")',
    ],
)
def test_other_arguments_are_left(line):
    assert redact(line, "a.sh").text == line
