"""Keys, tokens and passwords in free text, known by their form or by the name that they are given."""

import re

_NAME = r"(?i:token|secret|credentials?|signature|authorization|cookie|(?:api|access|[_-])[ _]?key)"
_PASSWORD = r"(?i:passw(?:or)?d|pwd|passphrase)"
_VALUE = r"""[^\s"'`,;&<>(){}\[\]]"""
# A variable only stands for a secret.
_NO_VARIABLE = r"(?![$%*])"
_LEADS = (
    r"://[^\s/:@]{0,200}:(?=[^\s/]{1,200}@)",
    r"[?&](?i:key|sig|auth|jwt)=",
    rf"""(?:{_NAME}|{_PASSWORD})(?:=\\?["']?|\\?["']? ?[:=] ?\\?["'])(?:(?:Bearer|Basic) )?""",
    rf"""(?<![\w-])--[\w-]{{0,40}}(?:{_NAME}|{_PASSWORD}|key)(?: |=|",\s*")""",
    rf"{_PASSWORD}: ",
    # In "invalid token: expired" a word follows, so here it takes a digit, or more letters than a word has.
    rf"(?:(?:{_NAME}|{_PASSWORD})(?: provided| is)?(?:[:=：]| =)? |Bearer |Basic )"
    rf"(?=(?:{_VALUE}{{0,40}}\d)(?<=\w)|[A-Za-z]{{20}})(?={_VALUE}{{6}})",
)
_BY_FORM = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*",
    r"(?<![\w-])(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AIza|A[KS]IA|eyJ)"
    r"(?=[\w.-]{0,80}[\dA-Z])[\w.-]{12,}",
    r"(?<![A-Za-z0-9])(?=[A-Za-z]{0,80}\d)(?=\d{0,80}[A-Za-z])[A-Za-z0-9]{32,}",
)
_CREDENTIAL = "|".join([rf"(?P<lead>{'|'.join(_LEADS)}){_NO_VARIABLE}(?P<value>{_VALUE}+)", *_BY_FORM])


def masked(text: str) -> str:
    """A text with `[hidden]` for each credential. Its lines stay where they were."""

    def hide(found: re.Match[str]) -> str:
        lead, value = found["lead"] or "", found["value"] or found[0]
        host = value[value.rfind("@") :] if lead.startswith("://") and "@" in value else ""
        return lead + "[hidden]" + host + "\n" * value.count("\n")

    return re.sub(_CREDENTIAL, hide, text, flags=re.ASCII)
