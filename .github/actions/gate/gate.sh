#!/usr/bin/env bash
# The one step of action.yml, whose inputs come as variables so that they stay text.
set -euo pipefail

finish() {
    echo "status=$1" >>"$GITHUB_OUTPUT"
    exit "${2:-$1}"
}

# Adds the flag once for each line of the text that is not blank.
add_each() {
    while read -r line; do
        line=${line%$'\r'}
        if [[ -n $line ]]; then
            flags+=("$1=$line")
        fi
    done <<<"$2"
}

reports="$RUNNER_TEMP/hbsbench-gate"
rm -f "$reports/gate.md" "$reports/junit.xml" "$reports/benchmark.json"
read -r -d '' -a flags <<<"${ARGUMENTS:-}" || true
flags+=(--markdown "$reports/gate.md" --junit "$reports/junit.xml")
flags+=(--benchmark "$reports/benchmark.json")
add_each --library "${LIBRARY:-}"
add_each --base-library "${BASE_LIBRARY:-}"
add_each --threshold "${THRESHOLD:-}"
if [[ ${THRESHOLD:-} =~ ^\ *0*([1-9][0-9]{2,9}) ]]; then
    echo "::warning::The threshold is how much slower a row may be. For ${BASH_REMATCH[1]}% of" \
        "the base, give threshold: $((BASH_REMATCH[1] - 100))."
fi
if [[ -n ${BUILD_COMMAND:-} ]]; then
    flags+=("--build=$BUILD_COMMAND")
fi

other_base='(^|[[:space:]])--base'
if [[ -z ${BASE_LIBRARY:-} && ! ${ARGUMENTS:-} =~ $other_base ]]; then
    base=$(python3 "$GITHUB_ACTION_PATH/choose_base.py" "${BASE:-}") || finish 2
    if [[ -z $base ]]; then
        echo "::notice::This is the first commit, so the gate has nothing to compare it with."
        finish 0
    fi
    echo "base=$base" >>"$GITHUB_OUTPUT"
    flags+=(--base "$base")
fi
if [[ ${COUNTS:-} == true ]]; then
    flags+=(--counts)
    command -v valgrind >/dev/null || { sudo apt-get update -qq && sudo apt-get install -y valgrind; }
fi

# The job's CFLAGS and BUILD are meant for its own library.
hbsbench="$GITHUB_ACTION_PATH/../../.."
env -u CFLAGS -u CPPFLAGS -u LDFLAGS -u BUILD make -C "$hbsbench" all || finish 2

status=0
"$hbsbench/.venv/bin/hbsbench" gate "${flags[@]}" || status=$?
if [[ -f $reports/gate.md ]]; then
    cat "$reports/gate.md" >>"$GITHUB_STEP_SUMMARY"
fi
if ((status == 3)) && [[ ${FAIL_IF_UNDECIDED:-} != true ]]; then
    echo "::warning::The gate could not decide every row. The job summary says what would help."
    finish 3 0
fi
finish "$status"
