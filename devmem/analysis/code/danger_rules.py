"""The lint rules behind `dangerous_calls`, by language."""

from msgspec import Struct

from devmem.analysis.code.danger_checks import (
    Check,
    built_sql,
    built_string,
    lone_variable,
    matching,
    variable,
    variable_after_shell_flag,
    variable_with_shell,
    without,
)

CODE = "runs text as code"
SHELL = "passes a command that is not a literal to a shell"
OBJECTS = "can run code when it reads untrusted data"
SQL = "builds SQL from values instead of binding them as parameters"
TLS = "turns off the check of the server's identity"
HASH = "is broken as a cryptographic hash"
CIPHER = "is a broken cipher or mode"
HTML = "inserts HTML without escaping it"
BUFFER = "writes without knowing the size of the buffer"
UNSAFE = "steps outside the compiler's memory-safety checks"
TEMPORARY = "names a temporary file that another process can create first"


class DangerRule(Struct, frozen=True):
    label: str
    why: str
    hint: str
    """A pattern that an added line must contain before the file is parsed."""
    pattern: str
    """Matches the whole callee of a call, or the start of a node of one of `kinds`."""
    check: Check | None = None
    kinds: str = ""


def _calls(names: str, why: str, check: Check | None = None) -> list[DangerRule]:
    return [
        DangerRule(
            name, why, name.replace(":", ".").rpartition(".")[2], name.replace(".", r"\."), check
        )
        for name in names.split()
    ]


def _sql(callees: str) -> DangerRule:
    hint = rf"(?i:select|insert|update|delete|where|table|{callees})"
    return DangerRule("interpolated SQL", SQL, hint, rf"(?:.*\W)?(?i:{callees})", built_sql)


_WEAK_HASH = matching(r"""(?i)["'](?:md5|md4|sha-?1)["']""")
_SUBPROCESS = r"subprocess\.(?:run|call|check_call|check_output|Popen)"

_PYTHON = [
    *_calls("eval exec", CODE, variable()),
    *_calls(
        "os.system os.popen subprocess.getoutput subprocess.getstatusoutput"
        " asyncio.create_subprocess_shell",
        SHELL,
        variable(),
    ),
    DangerRule(
        "subprocess shell=True", SHELL, "shell|subprocess", _SUBPROCESS, variable_with_shell
    ),
    *_calls(
        "pickle.load pickle.loads dill.load dill.loads marshal.load marshal.loads"
        " jsonpickle.decode yaml.unsafe_load",
        OBJECTS,
    ),
    *_calls("yaml.load yaml.load_all", OBJECTS, without(r".*(?:Safe|Base)Loader")),
    *_calls("torch.load", OBJECTS, matching(r"weights_only\s*=\s*False")),
    _sql("execute|executemany|executescript|raw|text|read_sql|read_sql_query"),
    DangerRule(
        "verify=False",
        TLS,
        "verify",
        r"(?:requests|httpx)\.\w+|.*\.(?:get|post|put|patch|delete|head|request)",
        matching(r"verify\s*=\s*False"),
    ),
    *_calls("ssl._create_unverified_context", TLS),
    DangerRule(
        "ssl.CERT_NONE",
        TLS,
        "CERT_NONE",
        r"[\w.]*(?:verify_mode|cert_reqs)\s*=\s*(?:ssl\.)?CERT_NONE",
        kinds="assignment keyword_argument",
    ),
    *_calls("hashlib.md5 hashlib.sha1", HASH, without(r"usedforsecurity\s*=\s*False")),
    *_calls("markupsafe.Markup django.utils.safestring.mark_safe", HTML, built_string),
    *_calls("flask.render_template_string", CODE, built_string),
    *_calls("tempfile.mktemp", TEMPORARY),
]

_JAVASCRIPT = [
    *_calls("eval vm.runInThisContext vm.runInNewContext", CODE, variable()),
    DangerRule("new Function", CODE, r"\bFunction\(", "Function", variable(-1)),
    *_calls("child_process.exec child_process.execSync", SHELL, variable()),
    DangerRule(
        "spawn shell: true",
        SHELL,
        "shell",
        r"child_process\.(?:spawn|execFile)(?:Sync)?",
        variable_with_shell,
    ),
    _sql("query|execute|exec|prepare|raw|queryRawUnsafe|executeRawUnsafe"),
    DangerRule(
        "rejectUnauthorized: false",
        TLS,
        "rejectUnauthorized",
        r"\W?rejectUnauthorized\W?\s*:\s*false",
        kinds="pair",
    ),
    DangerRule(
        "NODE_TLS_REJECT_UNAUTHORIZED",
        TLS,
        "NODE_TLS",
        r"process\.env\W+NODE_TLS_REJECT_UNAUTHORIZED[^=]*=\s*\W?0",
        kinds="assignment_expression",
    ),
    DangerRule("createHash md5/sha1", HASH, "createHash", r"(?:.*\.)?createHash", _WEAK_HASH),
    DangerRule(
        "innerHTML",
        HTML,
        "(?:inn|out)erHTML",
        r"[^=]*\.(?:inn|out)erHTML\s*\+?=",
        variable(-1),
        "assignment_expression augmented_assignment_expression",
    ),
    DangerRule(
        "insertAdjacentHTML", HTML, "insertAdjacentHTML", r".*\.insertAdjacentHTML", variable(1)
    ),
    *_calls("document.write document.writeln", HTML, variable()),
    DangerRule("dangerouslySetInnerHTML", HTML, "__html", r"__html\s*:", variable(-1), "pair"),
]

_GO = [
    DangerRule(
        "exec.Command with a shell",
        SHELL,
        r"exec\.Command",
        r"exec\.Command(?:Context)?",
        variable_after_shell_flag,
    ),
    _sql("(?:Query|QueryRow|Exec|Prepare)(?:Context)?|Raw"),
    DangerRule(
        "InsecureSkipVerify",
        TLS,
        "InsecureSkipVerify",
        r"[\w.]*InsecureSkipVerify\s*[:=]\s*true",
        kinds="keyed_element assignment_statement",
    ),
    *_calls("ssh.InsecureIgnoreHostKey", TLS),
    *_calls("md5.New md5.Sum sha1.New sha1.Sum", HASH),
    *_calls("des.NewCipher rc4.NewCipher", CIPHER),
    *_calls("template.HTML template.JS", HTML, variable()),
    *_calls("unsafe.Pointer unsafe.Slice unsafe.String", UNSAFE),
]

_RUST = [
    DangerRule("unsafe", UNSAFE, "unsafe", r"unsafe\b", kinds="unsafe_block impl_item"),
    DangerRule(
        "danger_accept_invalid_certs",
        TLS,
        "danger_accept",
        r".*\.danger_accept_invalid_(?:certs|hostnames)",
        matching("true"),
    ),
    DangerRule(
        "Command with a shell",
        SHELL,
        r'"-c"',
        r'.*Command::new\("(?:/bin/)?(?:ba)?sh"\)\.arg\("-c"\)\.arg',
        variable(),
    ),
    _sql("query|query_as|execute|prepare|sql_query"),
    *_calls("md5::compute Md5::new Sha1::new", HASH),
]

_JAVA = [
    DangerRule(
        "Runtime.exec",
        "runs a command line that is not a literal",
        "exec",
        r".*Runtime\.getRuntime\(\)\.exec",
        lone_variable,
    ),
    DangerRule(
        "ProcessBuilder with a shell",
        SHELL,
        "ProcessBuilder",
        "ProcessBuilder",
        variable_after_shell_flag,
    ),
    *_calls("ObjectInputStream XMLDecoder", OBJECTS),
    _sql("execute|executeQuery|executeUpdate|prepareStatement|createQuery|createNativeQuery"),
    DangerRule(
        "NoopHostnameVerifier",
        TLS,
        "HostnameVerifier",
        r".*[hH]ostnameVerifier",
        matching(r".*(?:NoopHostnameVerifier|ALLOW_ALL|->\s*true$)"),
    ),
    DangerRule(
        "MessageDigest md5/sha1", HASH, "MessageDigest", r".*MessageDigest\.getInstance", _WEAK_HASH
    ),
    *_calls("Cipher.getInstance", CIPHER, matching(r'"(?:DES|RC4|AES/ECB|AES")')),
]

_C = [
    *_calls("gets strcpy strcat sprintf vsprintf wcscpy wcscat", BUFFER),
    *_calls("system popen", SHELL, variable()),
    *_calls("tmpnam mktemp", TEMPORARY),
    *_calls("MD5 MD5_Init SHA1 SHA1_Init EVP_md5 EVP_sha1", HASH),
    *_calls("SSL_CTX_set_verify SSL_set_verify", TLS, matching("SSL_VERIFY_NONE")),
    DangerRule(
        "CURLOPT_SSL_VERIFYPEER",
        TLS,
        "CURLOPT_SSL",
        r"\([^,]*,\s*CURLOPT_SSL_VERIFY(?:PEER|HOST),\s*(?:0|false)",
        kinds="argument_list",
    ),
]

_CSHARP = [
    *_calls("BinaryFormatter NetDataContractSerializer SoapFormatter", OBJECTS),
    DangerRule(
        "TypeNameHandling",
        OBJECTS,
        "TypeNameHandling",
        r"[\w.]*TypeNameHandling\s*=\s*TypeNameHandling\.(?!None)",
        kinds="assignment_expression",
    ),
    DangerRule(
        "Process.Start with a shell",
        SHELL,
        r"Process\.Start",
        r"Process\.Start",
        lambda arguments: (
            matching(r'"(?:cmd(?:\.exe)?|/bin/(?:ba)?sh)"')(arguments) and variable(1)(arguments)
        ),
    ),
    _sql(r"\w*SqlCommand|SqliteCommand|FromSqlRaw|ExecuteSqlRaw(?:Async)?|Query|Execute"),
    DangerRule(
        "certificate validation callback",
        TLS,
        "ServerCertificate",
        r"(?s)[\w.]*ServerCertificate\w*Callback\s*\+?=.*(?:=>\s*true$|DangerousAcceptAny)",
        kinds="assignment_expression",
    ),
    *_calls("MD5.Create SHA1.Create MD5.HashData SHA1.HashData", HASH),
    *_calls("Html.Raw", HTML, variable()),
    DangerRule("unsafe", UNSAFE, "unsafe", "unsafe", kinds="unsafe_statement"),
]

_RUBY = [
    *_calls("eval", CODE, variable()),
    *_calls("system exec spawn IO.popen Open3.capture2 Open3.capture3", SHELL, lone_variable),
    DangerRule("backticks", SHELL, "`|%x", "", variable(), "subshell"),
    *_calls("Marshal.load YAML.unsafe_load", OBJECTS),
    _sql("execute|exec_query|find_by_sql|select_all"),
    DangerRule(
        "interpolated SQL", SQL, r"where|having", r"(?:.*\.)?(?:where|having)", built_string
    ),
    DangerRule(
        "VERIFY_NONE",
        TLS,
        "VERIFY_NONE",
        r".*verify_mode\W+OpenSSL::SSL::VERIFY_NONE",
        kinds="assignment pair",
    ),
    DangerRule("Digest md5/sha1", HASH, "MD5|SHA1", r"(?:OpenSSL::)?Digest::(?:MD5|SHA1)\.\w+"),
]

_PHP = [
    *_calls("eval create_function", CODE, variable(-1)),
    *_calls("system exec shell_exec passthru popen", SHELL, variable()),
    DangerRule("backticks", SHELL, "`", "", variable(), "shell_command_expression"),
    *_calls("unserialize", OBJECTS, without("(?s).*allowed_classes")),
    _sql("query|exec|prepare|mysqli_query|mysql_query|pg_query"),
    DangerRule(
        "CURLOPT_SSL_VERIFYPEER",
        TLS,
        "CURLOPT_SSL",
        r"(?:\([^,]*,\s*)?\\?CURLOPT_SSL_VERIFY(?:PEER|HOST)\s*(?:,|=>)\s*(?:0|false)",
        kinds="arguments array_element_initializer",
    ),
    *_calls("md5 sha1", HASH),
    DangerRule(
        "echo of request data",
        HTML,
        r"echo.*\$_",
        r"echo\s[^(]*\$_(?:GET|POST|REQUEST|COOKIE)",
        kinds="echo_statement",
    ),
]

RULES = {
    "python": _PYTHON,
    "javascript": _JAVASCRIPT,
    "go": _GO,
    "rust": _RUST,
    "java": _JAVA,
    "c": _C,
    "csharp": _CSHARP,
    "ruby": _RUBY,
    "php": _PHP,
}
CALL_KINDS = {
    "python": "call",
    "javascript": "call_expression new_expression",
    "go": "call_expression",
    "rust": "call_expression",
    "java": "method_invocation object_creation_expression",
    "c": "call_expression",
    "csharp": "invocation_expression object_creation_expression",
    "ruby": "call",
    "php": "function_call_expression member_call_expression scoped_call_expression",
}
