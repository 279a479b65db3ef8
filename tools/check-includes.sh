#!/bin/sh
# Checks that includes between the folders of server/ go one way, and that libraries stay in their folders.
set -eu
cd "$(dirname "$0")/../server"
status=0

refuse() {
    [ -z "$2" ] || { printf '%s:\n%s\n' "$1" "$2" >&2; status=1; }
}

# may_use FOLDER 'OTHER|OTHER'
may_use() {
    checked="${checked-} $1 "
    [ -d "$1" ] || return 0
    refuse "$1/ may include only $2" "$(grep -rn '^#include "' "$1" | grep -Ev "#include \"($1|$2)/" || true)"
}

# confined HEADER 'FOLDER|FOLDER'
confined() {
    refuse "<$1> belongs in $2" "$(grep -rn "^#include <$1" . | grep -Ev "^\./($2)/" || true)"
}

drawing='base|param|image|gl|curve|effects|encode'
may_use base base
may_use param base
may_use image base
may_use gl 'base|image'
may_use curve 'base|param'
may_use effects 'base|param|image|gl|curve'
may_use encode 'base|param|image|curve'
may_use render "$drawing"
may_use pool "$drawing|render"
may_use fetch 'base|param'
may_use jobs "$drawing|render|pool|fetch"
may_use describe "$drawing|render"
may_use http "$drawing|render|pool|fetch|jobs|describe"
may_use cli "$drawing|render|pool|fetch|jobs|describe|http"

for folder in */; do
    case $checked in *" ${folder%/} "*) ;; *) refuse "No rule for this folder" "$folder" ;; esac
done

confined microhttpd http
confined EGL/ gl
confined GLES3/ gl
confined curl/ fetch
confined cjson/ 'param|render|jobs|describe|http|cli'
refuse "Effects and encoders never see cJSON" \
    "$(grep -rnE '^#include "param/(bind|json|dotted)\.h"' effects encode curve 2> /dev/null || true)"
exit $status
