# Sourced last by the launchers. Runs the tool with their arguments, given $jdk, $classpath and perhaps $aot_cache.

terminal=false
[ -t 2 ] && terminal=true
# An exhaustive search keeps nearly all that it makes, so a large nursery would only add to its size.
memory=-XX:+UseParallelGC
if [ "${1:-}" = explore ]; then
  memory="-XX:+UseSerialGC -Xmn8m"
  [ -d /sys/kernel/mm/transparent_hugepage ] && memory+=" -XX:TrimNativeHeapInterval=2000"
fi
# With small pages, the kernel takes a tenth of a search's time to hand out the heap.
if [[ ${1:-} = simulate || ${1:-} = explore ]] && [ -d /sys/kernel/mm/transparent_hugepage ]; then
  memory+=" -XX:+UseTransparentHugePages"
fi
# A search runs so much different code that compiling it can take as long as running it. With less
# inlining, and only of code that is hot for longer, the compiler needs far less time.
compiler=
if [[ ${1:-} = simulate || ${1:-} = explore ]]; then
  compiler="-XX:InlineSmallCode=500 -XX:FreqInlineSize=100 -XX:CompileThresholdScaling=4"
fi
# Only the cache's classes are wanted. Its profiles would keep a long search in unoptimised code.
cache=()
if [ -n "${aot_cache:-}" ]; then
  cache=("-XX:AOTCache=$aot_cache" -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining "-Xlog:aot*=off,cds*=off")
fi
# Java exits with 1 on an option that it refuses, and 1 means violated. An agent may wait, so it is not tried.
if [[ -n ${ORRERY_JAVA_OPTS:-} && $ORRERY_JAVA_OPTS != *agent* ]]; then
  # shellcheck disable=SC2086 # the options are meant to be split into words
  refusal=$("$jdk/bin/java" $memory $ORRERY_JAVA_OPTS -version 2>&1) ||
    { echo "orrery: Java refuses ORRERY_JAVA_OPTS: $refusal" >&2; exit 2; }
fi
# shellcheck disable=SC2086 # the options are meant to be split into words
exec "$jdk/bin/java" $memory $compiler -XX:MaxRAMPercentage=50 --enable-native-access=ALL-UNNAMED -XX:-OmitStackTraceInFastThrow \
  ${cache[@]+"${cache[@]}"} ${ORRERY_JAVA_OPTS:-} \
  -Dorrery.command="$0" -Dorrery.terminal=$terminal \
  -cp "$classpath" \
  dev.orrery.cli.Main "$@"
