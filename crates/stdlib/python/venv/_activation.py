"""The scripts that a shell reads to enter an environment."""

_BOURNE = """\
# Read this into your shell with `. bin/activate`. `deactivate` undoes it.

if [ -n "${_VENV_SAVED_PATH+set}" ] || [ -n "${_OLD_VIRTUAL_PATH+set}" ]; then deactivate; fi

deactivate() {
    export PATH="$_VENV_SAVED_PATH"
    PS1="$_VENV_SAVED_PS1"
    unset _VENV_SAVED_PATH _VENV_SAVED_PS1 VIRTUAL_ENV VIRTUAL_ENV_PROMPT
    unset -f deactivate
    hash -r 2>/dev/null || true
}

_VENV_SAVED_PATH="$PATH"
_VENV_SAVED_PS1="${PS1-}"
VIRTUAL_ENV=__VENV_DIR__
VIRTUAL_ENV_PROMPT=__VENV_PROMPT__
PATH="$VIRTUAL_ENV/bin:$PATH"
export VIRTUAL_ENV VIRTUAL_ENV_PROMPT PATH
# A shell expands its prompt each time, so a name that could be read as a command is left out.
case "${VIRTUAL_ENV_DISABLE_PROMPT:+\\$}$VIRTUAL_ENV_PROMPT" in
    *[\\$\\`\\\\]*) ;;
    *) PS1="($VIRTUAL_ENV_PROMPT) ${PS1-}" ;;
esac
hash -r 2>/dev/null || true
"""

_FISH = """\
# Read this into fish with `source bin/activate.fish`. `deactivate` undoes it.

functions -q deactivate; and deactivate

function deactivate
    set -gx PATH $_VENV_SAVED_PATH
    set -e _VENV_SAVED_PATH VIRTUAL_ENV VIRTUAL_ENV_PROMPT
    functions -e deactivate
end

set -g _VENV_SAVED_PATH $PATH
set -gx VIRTUAL_ENV __VENV_DIR__
set -gx VIRTUAL_ENV_PROMPT __VENV_PROMPT__
set -gx PATH "$VIRTUAL_ENV/bin" $PATH
"""

SCRIPTS = {"activate": _BOURNE, "activate.fish": _FISH}
