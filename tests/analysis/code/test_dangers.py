import pytest

from devmem.analysis.code import dangers
from devmem.analysis.code.dangers import dangerous_calls

# Each line of code ends in the label that it should get, if any.
SAMPLES = {
    "a.py": """
import subprocess as sp
from pickle import loads
eval(text) ⇒ eval
ast.literal_eval(text); model.eval(); x = "eval(text)"  # eval(text)
loads(data) ⇒ pickle.loads
sp.run(command, shell=True) ⇒ subprocess shell=True
sp.run("ls", shell=True); os.system(f"ls {shlex.quote(a)}")
yaml.load(f) ⇒ yaml.load
yaml.load(f, Loader=yaml.SafeLoader); hashlib.md5(a, usedforsecurity=False)
hashlib.md5() ⇒ hashlib.md5
db.execute(f"SELECT a FROM t WHERE b = {b}") ⇒ interpolated SQL
db.execute("DELETE FROM t WHERE b = {}".format(b)) ⇒ interpolated SQL
db.execute("SELECT a FROM t WHERE b = ?", [b]); db.execute(f"SELECT a FROM {TABLE} ")
requests.get(url, verify=False) ⇒ verify=False
""",
    "a.tsx": """
import { execSync } from 'node:child_process'
execSync(`ls ${a}`) ⇒ child_process.execSync
regex.exec(a); exec(a); node.innerHTML = ''; db.query`SELECT a FROM t WHERE b = ${b}`
node.innerHTML = a ⇒ innerHTML
new Function('a', code) ⇒ new Function
const v = <p dangerouslySetInnerHTML={{ __html: a }} /> ⇒ dangerouslySetInnerHTML
get({ rejectUnauthorized: false }) ⇒ rejectUnauthorized: false
""",
    "a.go": """package a
func f() {
exec.Command("sh", "-c", a) ⇒ exec.Command with a shell
exec.Command("git", "-c", a)
db.Query(fmt.Sprintf("SELECT a FROM t WHERE b = %s", b)) ⇒ interpolated SQL
c := tls.Config{InsecureSkipVerify: true} ⇒ InsecureSkipVerify
p := unsafe.Pointer(&a) ⇒ unsafe.Pointer
}""",
    "a.rs": """fn f() { // unsafe { }
unsafe { g() } ⇒ unsafe
Command::new("sh").arg("-c").arg(a); ⇒ Command with a shell
}""",
    "A.java": """class A { void f() {
new ObjectInputStream(in); ⇒ ObjectInputStream
s.executeQuery("SELECT a FROM t WHERE b = " + b); ⇒ interpolated SQL
MessageDigest.getInstance("MD5"); ⇒ MessageDigest md5/sha1
MessageDigest.getInstance("SHA-256");
} }""",
    "a.cc": """void f() {
std::strcpy(a, b); ⇒ strcpy
snprintf(a, 1, "strcpy(a, b)"); system("ls"); a.system(b);
curl_easy_setopt(c, CURLOPT_SSL_VERIFYPEER, 0L); ⇒ CURLOPT_SSL_VERIFYPEER
}""",
    "A.cs": """class A { void F() {
new SqlCommand($"SELECT a FROM t WHERE b = {b}"); ⇒ interpolated SQL
new SqlCommand("SELECT a FROM t WHERE b = @b");
h.ServerCertificateCustomValidationCallback = (a, b) => true; ⇒ certificate validation callback
} }""",
    "a.rb": """
`ls #{a}` ⇒ backticks
`ls`; system("ls", a); User.where("a = ?", a)
User.where("a = #{a}") ⇒ interpolated SQL
Marshal.load(a) ⇒ Marshal.load
""",
    "a.php": """<?php
shell_exec("ls $a"); ⇒ shell_exec
$db->exec($a); system('ls ' . escapeshellarg($a));
\\unserialize($a); ⇒ unserialize
$db->query("SELECT a FROM t WHERE b = $b"); ⇒ interpolated SQL
""",
}


@pytest.mark.parametrize("path", SAMPLES)
def test_flags_dangerous_calls_and_not_their_safe_neighbours(path):
    rows = [line.partition(" ⇒ ") for line in SAMPLES[path].split("\n")]
    found = dangerous_calls(path, "\n".join(row[0] for row in rows), range(1, len(rows) + 1))
    expected = [(line, row[2]) for line, row in enumerate(rows, 1) if row[2]]
    assert [(call.line, call.call) for call in found] == expected


def test_only_added_lines_count():
    source = "eval(a)\nsubprocess.run(\n  a,\n  shell=True,\n  cwd=shell_home,\n)\neval(b)\n"
    assert [call.line for call in dangerous_calls("a.py", source, [4, 7])] == [4, 7]
    assert dangerous_calls("a.py", source, [5]) == []


def test_nothing_is_parsed_without_a_keyword(monkeypatch):
    monkeypatch.delattr(dangers, "parse")
    assert dangerous_calls("a.py", "eval(a)\nb = 1\n", [2]) == []
