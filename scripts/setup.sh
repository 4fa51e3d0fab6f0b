# shellcheck shell=sh
# First-use set-up, shared by the launchers, which set $root. Once all is in place, it starts no process but `node -v`.
# Nothing here may read stdin or write stdout: both belong to the command.

node_major=24 node_minor=15
# A variable of the user's with one of these names must not steer us.
unset json help node snapshot for_tests

if [ -n "$MERGEPROOF_HOME" ]; then
  cache=$MERGEPROOF_HOME/cache/runtime
else
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/mergeproof/runtime
fi
case $cache in /*) ;; *) cache=$PWD/$cache ;; esac

# npm leaves the lockfile out of a package.
is_checkout() { [ -f "$root/package-lock.json" ]; }
tools=$cache
is_checkout && [ -w "$root" ] && { [ -w "$root/.tools" ] || [ ! -e "$root/.tools" ]; } && tools=$root/.tools

say() { printf 'mergeproof: %s\n' "$1" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }
quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

fail() {
  say "$1"
  [ -z "$json" ] || printf '{"ok":false,"error":{"code":"set-up","message":"%s"}}\n' "$(printf %s "$1" | tr '\n\t' '  ' | sed 's/[\\"]/\\&/g')"
  exit 2
}

# Runs a function while no other set-up does. The lock is a link to its holder's id, as macOS has no flock.
alone() {
  mkdir -p "$tools" 2>/dev/null
  [ -w "$tools" ] || fail "Cannot write to $tools. Set MERGEPROOF_HOME to a folder of yours."
  waiting=
  until ln -s $$ "$tools/lock" 2>/dev/null; do
    holder=$(readlink "$tools/lock")
    # Of those who find the holder dead, only the one who makes this folder clears the lock.
    if [ -n "$holder" ] && { [ "$holder" = $$ ] || ! kill -0 "$holder" 2>/dev/null; } && mkdir "$tools/lock.$holder" 2>/dev/null; then
      [ "$(readlink "$tools/lock")" != "$holder" ] || rm -f "$tools/lock"
      rmdir "$tools/lock.$holder"
    else
      [ -n "$waiting" ] || say "Waiting for another set-up to release $tools/lock."
      waiting=yes
      sleep 1
    fi
  done
  trap 'rm -f "$tools/lock"' EXIT
  trap 'exit 130' INT TERM HUP
  "$@" </dev/null
  rm -f "$tools/lock"
  trap - EXIT INT TERM HUP
}

is_new_enough() {
  version=$("$1" -v 2>/dev/null </dev/null) || return
  version=${version#v}
  minor=${version#*.}
  [ "${version%%.*}" -gt $node_major ] || { [ "${version%%.*}" -eq $node_major ] && [ "${minor%%.*}" -ge $node_minor ]; }
} 2>/dev/null

install_node() {
  [ -x "$tools/node/bin/node" ] && return
  wanted="nodejs>=$node_major.$node_minor,<$((node_major + 1))"
  for conda in micromamba mamba conda ''; do has "$conda" && break; done
  [ -n "$conda" ] || fail "Node $node_major.$node_minor or newer is needed. Put it on PATH (with nvm: nvm install $node_major), or install micromamba and run:
  micromamba create -y -p $(quoted "$tools/node") --override-channels -c conda-forge '$wanted'"
  say "Installing Node $node_major from conda-forge into $tools."
  # A conda folder cannot be moved, so a link to it marks it as complete.
  rm -rf "$tools/node" "$tools/conda"
  if ! "$conda" create -q -y -p "$tools/conda" --override-channels -c conda-forge "$wanted" >&2 || ! is_new_enough "$tools/conda/bin/node"; then
    fail "$conda could not install Node. Mend the error above, or put Node $node_major.$node_minor or newer on PATH."
  fi
  ln -s conda "$tools/node"
}

# Sets $snapshot if it can. conda-forge builds Node without a start-up snapshot, so it takes twice as long to start.
# Node refuses another version's, hence the dates. The sandbox uses this file too.
need_snapshot() {
  conda_dir=${node%/bin/node}
  blob=$conda_dir/start.blob
  [ -d "$conda_dir/conda-meta" ] || return 0
  if [ -w "$conda_dir" ] && ! [ "$blob" -nt "$conda_dir/conda-meta" ]; then
    env -i "$node" --snapshot-blob "$blob.$$" --build-snapshot /dev/null && sync "$blob.$$" && mv -f "$blob.$$" "$blob"
    rm -f "$blob.$$"
  fi </dev/null >/dev/null 2>&1
  ! [ "$blob" -nt "$conda_dir/conda-meta" ] || snapshot=$blob
}

# Sets $node. One that an earlier use installed comes first, since it needs no version check.
need_node() {
  for node in "$root/.tools/node/bin/node" "$tools/node/bin/node"; do [ -x "$node" ] && need_snapshot && return; done
  node=$(command -v node) && is_new_enough "$node" && return
  node=$tools/node/bin/node
  alone install_node
  need_snapshot
}

has_dependencies() { "$node" "$root/scripts/check-dependencies.mjs" </dev/null >&2; }

install_dependencies() {
  has_dependencies && return
  if ! is_checkout; then
    set -- install --omit=dev --no-package-lock
  elif [ -f "$root/node_modules/.package-lock.json" ]; then
    # Unlike `ci`, this leaves alone the packages that are right, which a running command may be using.
    set -- install --include=dev --no-save
  else
    set -- ci --include=dev
  fi
  say "Installing dependencies into $root/node_modules."
  (cd "$root" && PATH=${node%/*}:$PATH npm "$@" --include=optional --ignore-scripts --no-audit --no-fund --no-update-notifier >&2) ||
    fail "npm could not install the dependencies. Mend the error above and try again."
}

# Fails if a checkout lacks them and cannot be written. The stamp only saves asking again: npm's own record decides.
need_dependencies() {
  stamp=$tools/checked
  if [ -f "$stamp" ] && IFS= read -r checked <"$stamp" && [ "$checked" = "$root" ]; then
    if is_checkout; then
      record=$root/node_modules/.package-lock.json
      [ -f "$record" ] && [ "$stamp" -nt "$record" ] && [ "$stamp" -nt "$root/package-lock.json" ] && return
    else
      [ "$stamp" -nt "$root" ] && return
    fi
  fi
  if ! has_dependencies; then
    if [ -w "$root" ]; then
      alone install_dependencies
    elif is_checkout; then
      return 1
    else
      fail "The Node that installed Mergeproof was too old for its native packages. As the owner of $root, run: mergeproof --version"
    fi
  fi
  { mkdir -p "$tools" && printf '%s\n' "$root" >"$stamp"; } 2>/dev/null || true
}

sources() { tar -C "$root" -cf - --exclude=.git --exclude=.tools --exclude=node_modules --exclude=.nuxt --exclude=.output .; }

copy_checkout() {
  [ -d "$copy" ] && return
  say "$root cannot be written, so a copy of it is set up in $copy."
  rm -rf "$copy.part"
  { mkdir "$copy.part" && sources | tar -C "$copy.part" -xf - && chmod -R u+w "$copy.part" && mv "$copy.part" "$copy"; } || fail "Could not copy $root to $copy."
}

rerun_in_copy() {
  copy=$tools/checkout-$(sources | cksum | tr ' ' -)
  alone copy_checkout
  launcher=$1
  shift
  PATH=${node%/*}:$PATH exec "$copy/scripts/$launcher" "$@"
}

# Sets $missing to the Debian packages that this machine lacks.
find_missing() {
  missing=
  has bwrap || missing=' bubblewrap'
  has git || missing="$missing git"
  # The microVM's tests build their guest from the host's apt sources, which must be Debian's.
  if [ -n "$for_tests" ] && { [ -n "$MERGEPROOF_VM_SOURCES" ] || grep -qx ID=debian /etc/os-release 2>/dev/null; }; then
    has mkfs.erofs || missing="$missing erofs-utils"
    case $(uname -m) in
      x86_64) has qemu-system-x86_64 || missing="$missing qemu-system-x86" ;;
      aarch64) has qemu-system-aarch64 || missing="$missing qemu-system-arm" ;;
    esac
  fi
  [ -n "$MERGEPROOF_CHROMIUM" ] && return
  for browser in chromium-headless-shell chromium chromium-browser google-chrome google-chrome-stable; do has $browser && return; done
  # Ubuntu's chromium is a snap, which cannot run in the sandbox.
  grep -qx ID=ubuntu /etc/os-release 2>/dev/null || missing="$missing chromium-headless-shell fonts-liberation"
}

install_programs() {
  find_missing
  [ -n "$missing" ] || return
  say "Installing$missing with apt-get."
  apt="$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300"
  # One unreachable source fails the update, yet may not be the one that we need.
  $apt update >&2
  # shellcheck disable=SC2086
  $apt install -y --no-install-recommends $missing >&2
}

# Never fails: the command itself knows whether it can do without them, and says so.
need_programs() {
  find_missing
  { [ -n "$missing" ] && has apt-get; } || return 0
  as_root=
  [ "$(id -u)" = 0 ] || as_root='sudo -n'
  if [ -z "$MERGEPROOF_NO_APT" ] && $as_root true 2>/dev/null </dev/null; then
    alone install_programs
    find_missing
  fi
  [ -z "$missing" ] || say "Some programs are missing. To get them, run:
  ${as_root:+sudo }apt-get update && ${as_root:+sudo }apt-get install -y --no-install-recommends$missing"
}
