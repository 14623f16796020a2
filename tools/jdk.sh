# Sourced by the launchers. Sets $jdk to a JDK 25, and defines build_if_stale.

# shellcheck source=tools/find-jdk.sh
. "$(dirname "${BASH_SOURCE[0]}")/find-jdk.sh"

# Packages a module and those it needs, without checks or tests, unless no source has changed since.
build_if_stale() (
  cd "$1"
  stamp=$2/target/quick/built
  mkdir -p "$2/target/quick"
  if command -v flock >/dev/null && [ -w "$2/target/quick" ]; then
    exec 9>"$2/target/quick/lock"
    flock 9
  fi
  if [ -f "$stamp" ] && [ -z "$(find pom.xml ./*/pom.xml ./*/src/main -newer "$stamp" -print -quit)" ]; then
    return
  fi
  command -v mvn >/dev/null || { echo "orrery: Maven is needed to build. Install it, so that 'mvn' runs." >&2; return 4; }
  echo "orrery: building..." >&2
  touch "$stamp.started"
  rm -rf "$2/target/quick/lib" "$stamp"
  JAVA_HOME=$jdk mvn -q -B -Dquick -Dmaven.test.skip -pl "$2" -am package >"$stamp.log" 2>&1 ||
    { cat "$stamp.log" >&2; return 4; }
  mv "$stamp.started" "$stamp"
)
