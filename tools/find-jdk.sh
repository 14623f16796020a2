# Sets $jdk to a JDK 25, or exits. The archive's launcher sources this too.

find_jdk() {
  local home on_path
  on_path=$(command -v javac) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
  for home in "${JAVA_HOME:-}" "${on_path:-}" /usr/lib/jvm/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    if [ -x "$home/bin/javac" ] && grep -qs '^JAVA_VERSION="25' "$home/release"; then
      echo "$home"
      return
    fi
  done
  echo "orrery: JDK 25 is needed. Install one (for example: sdk install java 25-tem) and set JAVA_HOME to it." >&2
  return 4
}

jdk=$(find_jdk) || exit 4
