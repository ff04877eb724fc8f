# The gate and the review comment. GATE, ROOT, EMBED and COMMENT are the inputs of skillgraph's Action.
set +e -uo pipefail
# Python imports nothing from the checkout, and only gh gets the token.
export PYTHONSAFEPATH=1
token=${GH_TOKEN:-} failed=0
unset GH_TOKEN

skills() { skillgraph "$1" ${ROOT:+"--root=$ROOT"} "${@:2}"; }
event() { jq -r "$1 // empty" "$GITHUB_EVENT_PATH"; }
api() { GH_TOKEN=$token gh api "$@"; }
has_commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" > /dev/null; }

find_base() {
  local before
  before=$(event '.merge_group.base_sha // .before')
  if [ -n "${GITHUB_BASE_REF:-}" ]; then
    echo "origin/$GITHUB_BASE_REF"
  elif has_commit "$before"; then
    echo "$before"
  else # A new branch, a forced push, or a run with no change of its own.
    before="origin/$(event .repository.default_branch)"
    if has_commit "$before"; then echo "$before"; else echo HEAD; fi
  fi
}

post_comment() {
  local issues="repos/$GITHUB_REPOSITORY/issues" mark ours id
  # Each root has one comment, which is found by its first line. That must not grow, as GitHub has a limit.
  mark=$(head -n 1 "$report")
  [ -z "${ROOT:-}" ] || mark="<!-- skills $(printf %s "$ROOT" | git hash-object --stdin | cut -c 1-8) -->"
  { echo "$mark"; tail -n +2 "$report"; } > "$report.body"
  ours=".user.login == \"github-actions[bot]\" and (.body | startswith(\"$mark\"))"
  id=$(api --paginate "$issues/$1/comments" --jq ".[] | select($ours) | .id" | tail -n 1) || return
  if [ -n "$id" ]; then
    api --silent --method PATCH "$issues/comments/$id" --field "body=@$report.body"
  elif ! grep -qx 'No changes\.' "$report"; then
    api --silent "$issues/$1/comments" --field "body=@$report.body"
  fi
}

# The argument is the format for the log. Where `check` has annotated the lines, `diff` does not.
compare() {
  local base number changes
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    git fetch --quiet --no-recurse-submodules --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
  fi
  base=$(find_base) number=$(event .pull_request.number)
  report="$(mktemp -d "$RUNNER_TEMP/skillgraph.XXXXXX")/comment.md"
  changes=$(skills diff --merge-base --all --heuristic --format "$1" -- "$base") || failed=1
  [ -n "$changes" ] || return
  printf '%s\n' "$changes"
  skills diff --merge-base --all --heuristic --quiet -o "$report" -- "$base"
  cat "$report" >> "$GITHUB_STEP_SUMMARY" || return
  if [ -n "$number" ] && [ "$COMMENT" = true ] && ! post_comment "$number"; then
    echo "::notice::No comment was posted. That needs 'pull-requests: write', which a fork never gets. See the run's summary."
  fi
}

case ${COMMENT:=true} in
  true | false) ;;
  *) echo "::error::The input 'comment' must be true or false."; exit 2 ;;
esac
case ${GATE:=new-errors} in
  new-errors) compare github ;;
  errors) skills check --format github || failed=1; compare text ;;
  warnings) skills check --format github --strict || failed=1; compare text ;;
  none) ;;
  *) echo "::error::The input 'gate' must be new-errors, errors, warnings or none."; exit 2 ;;
esac

files=()
while IFS= read -r file; do
  [ -z "$file" ] || files+=("$file")
done <<< "${EMBED:-}"
[ ${#files[@]} = 0 ] || skills embed --check -- "${files[@]}" || failed=1
exit $failed
