package dev.orrery.jvm.internal.patch;

import java.util.List;
import java.util.regex.Pattern;

/** The list of the JDK's code that may run as it is while a host calls it. */
final class Boundary {
  /**
   * Methods that run outside the simulation, as every static initialiser of the JDK does. They fill
   * caches that all hosts share, so what they do must not depend on, or show in, any one run.
   */
  static final List<String> OUTSIDE =
      List.of(
          "java/lang/invoke/MethodHandleNatives.linkCallSite",
          "java/lang/invoke/MethodHandleNatives.linkDynamicConstant",
          "java/lang/invoke/MethodHandleNatives.linkMethod",
          "java/lang/invoke/MethodHandleNatives.linkMethodHandleConstant",
          "java/lang/invoke/MethodHandleNatives.findMethodHandleType",
          "java/lang/invoke/LambdaForm.compileToBytecode",
          // Its table is a concurrent map in which a writer can park for a reader on another
          // worker.
          "java/lang/invoke/MethodType.makeImpl",
          "java/lang/reflect/Proxy$ProxyBuilder.build",
          "java/lang/ClassLoader.findNative",
          "java/net/URL.lookupViaProviders",
          "java/security/Provider$Service.getImplClass",
          "java/time/zone/ZoneRulesProvider.getRules",
          "java/util/Currency.initStatic",
          "java/util/TimeZone.setDefaultZone",
          "javax/crypto/JceSecurity.getVerificationResult",
          "jdk/internal/jimage/ImageReaderFactory.getImageReader",
          "jdk/internal/loader/BootLoader.loadLibrary",
          "jdk/internal/loader/BootLoader.findResource(",
          "jdk/internal/loader/BootLoader.findResources",
          "jdk/internal/loader/BootLoader.getDefinedPackage",
          "jdk/internal/loader/BuiltinClassLoader.loadClassOrNull",
          "jdk/internal/loader/BuiltinClassLoader.findClass(",
          "jdk/internal/loader/BuiltinClassLoader.findResource(",
          "jdk/internal/loader/BuiltinClassLoader.findResources",
          "jdk/internal/loader/BuiltinClassLoader.findResourceAsStream",
          "jdk/internal/logger/LoggerFinderLoader.service",
          "sun/security/jca/ProviderConfig.getProvider",
          "sun/security/ssl/TrustStoreManager.getTrustedCerts",
          "sun/util/logging/internal/LoggingProviderImpl.demandLoggerFor",
          "com/sun/net/httpserver/spi/HttpServerProvider.provider");

  /** Classes and packages whose native methods touch nothing but the JVM's own memory. */
  private static final List<String> HARMLESS =
      List.of(
          "java/io/ObjectStreamClass.",
          "java/io/FileDescriptor.get",
          "java/lang/Class.",
          "java/lang/ClassLoader.",
          "java/lang/Double.",
          "java/lang/Float.",
          "java/lang/Module.",
          "java/lang/NullPointerException.",
          "java/lang/Object.",
          "java/lang/Stack",
          "java/lang/String",
          "java/lang/System.",
          "java/lang/Thread.",
          "java/lang/Throwable.",
          "java/lang/VirtualThread.",
          "java/lang/invoke/",
          "java/lang/ref/",
          "java/lang/reflect/",
          "java/util/zip/",
          "jdk/internal/jimage/",
          "jdk/internal/loader/BootLoader.",
          "jdk/internal/misc/CDS.",
          "jdk/internal/misc/PreviewFeatures.",
          "jdk/internal/misc/ScopedMemoryAccess.",
          "jdk/internal/misc/Signal.findSignal0",
          "jdk/internal/misc/Unsafe.",
          "jdk/internal/misc/VM.",
          "jdk/internal/perf/",
          "jdk/internal/reflect/",
          "jdk/internal/vm/Continuation",
          "jdk/internal/vm/ForeignLinkerSupport.",
          "jdk/internal/vm/vector/",
          "jdk/net/LinuxSocketOptions.keepAliveOptionsSupported0",
          "sun/management/VMManagementImpl.",
          "sun/nio/ch/IOUtil.fdVal",
          "sun/nio/ch/IOUtil.setfdVal",
          "sun/nio/ch/Net.can",
          "sun/nio/ch/Net.should",
          "sun/nio/fs/UnixNativeDispatcher.strerror",
          "sun/nio/fs/UnixNativeDispatcher.fchmodatNoFollowSupported0");

  /** The JDK's own tools, which are large and which no host is expected to run. */
  private static final Pattern TOOLS =
      Pattern.compile(
          "jdk\\.(compiler|javadoc|jshell|jdeps|jlink|jpackage|jartool|jconsole|jcmd|jdi|jdwp.*"
              + "|jstatd|hotspot.*|editpad|graal.*|internal\\..*|localedata|jfr|management\\.jfr)");

  private Boundary() {}

  /** Whether a native method, given as {@code owner.name}, needs no guard. */
  static boolean isHarmless(String method) {
    return HARMLESS.stream().anyMatch(method::startsWith);
  }

  static boolean isPatched(String module) {
    return !TOOLS.matcher(module).matches();
  }
}
