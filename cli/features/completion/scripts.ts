// Each only asks `liza __complete`, so a saved copy stays right when Liza is upgraded.

// Bash before 4 has no compopt. It splits --flag=value into three words, which are joined again.
const bash = String.raw`_liza() {
  local words=() word line at=0 last
  while ((at++ < COMP_CWORD)); do
    word=@{COMP_WORDS[at]}
    word=@{word#[\"\']}; word=@{word%[\"\']}; word=@{word//\\ / }
    last=$((@{#words[@]} - 1))
    if ((last >= 0)) && [[ @{words[last]} == --* && ($word == = || @{COMP_WORDS[at-1]} == =) ]]; then
      words[last]+=$word
    else
      words+=("$word")
    fi
  done
  COMPREPLY=()
  while IFS=$'\t' read -r word line; do
    if [[ $word == :files ]]; then
      compopt -o default 2>/dev/null
    else
      [[ $COMP_WORDBREAKS == *=* ]] && word=@{word#--*=}
      COMPREPLY+=("$word")
    fi
  done <<<"$(liza __complete "@{words[@]}" 2>/dev/null)"
  [[ -n @{COMPREPLY[0]-} ]] || COMPREPLY=()
}
complete -F _liza liza`;

const zsh = String.raw`#compdef liza
_liza() {
  local -a found
  found=(@{(f)"$(liza __complete "@{(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  if [[ $found[1] == :files ]]; then
    compset -P '--*='
    _files
  else
    found=(@{found//$'\t'/:})
    _describe liza found
  fi
}
if [[ $funcstack[1] == _liza ]]; then _liza "$@"; else compdef _liza liza; fi`;

const fish = String.raw`function __liza_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l typed (commandline -ct)
    set -l found (liza __complete $words "$typed" 2>/dev/null)
    if test "$found[1]" = :files
        __fish_complete_path "$typed"
    else
        string join \n -- $found
    end
end
complete -c liza -f -a '(__liza_complete)'`;

/** Above, `@{` stands for the shells' `${`, which a template would take for its own. */
export const SCRIPTS = new Map(
  Object.entries({ bash, zsh, fish }).map(([shell, text]) => [shell, text.replaceAll('@{', '${')]),
);
