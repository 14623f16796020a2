package dev.orrery.junit;

import dev.orrery.junit.internal.TestNames;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.EngineDiscoveryListener;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.UniqueIdSelector;
import org.junit.platform.engine.support.descriptor.EngineDescriptor;

/**
 * Runs the tests that take no world as hosts. An extension could not: Jupiter would still make the
 * test's object, call {@code @BeforeAll} and other extensions, and apply {@code @Timeout} to the
 * whole search, all for real. So this engine takes such tests over, and Jupiter never sees them.
 */
class OrreryEngine implements TestEngine {
  static final String ID = "orrery";

  /** The ids, beneath Jupiter, of the tests that have been discovered here and not yet taken. */
  private static final Set<String> CLAIMED = ConcurrentHashMap.newKeySet();

  /** Whether a test of Jupiter's is run here. It is not, if the run leaves this engine out. */
  static boolean takeClaim(String id) {
    return CLAIMED.remove(id);
  }

  @Override
  public String getId() {
    return ID;
  }

  /** Has Jupiter resolve the selectors beneath this engine's id, and keeps what is simulated. */
  @Override
  public TestDescriptor discover(EngineDiscoveryRequest request, UniqueId id) {
    EngineDescriptor root = new EngineDescriptor(id, "Orrery");
    List<String> selected =
        request.getSelectorsByType(UniqueIdSelector.class).stream()
            .map(selector -> selector.getUniqueId().toString())
            .toList();
    jupiter()
        .map(jupiter -> jupiter.discover(withoutListener(request), id))
        .ifPresent(all -> copySimulated(all, root, selected));
    return root;
  }

  private static void copySimulated(TestDescriptor from, TestDescriptor to, List<String> selected) {
    for (TestDescriptor child : from.getChildren()) {
      SimulatedNode copy = new SimulatedNode(child, selected);
      String id = child.getUniqueId().toString();
      boolean simulated =
          PlatformServices.methodOf(child.getSource())
              .filter(TestMethods::runsAsHost)
              .filter(method -> !TestMethods.isTwinOfTemplate(method, id))
              .isPresent();
      copySimulated(child, copy, selected);
      if (simulated) {
        CLAIMED.add(id.replace("[engine:" + ID + "]", "[engine:" + TestNames.JUPITER + "]"));
      }
      if (simulated || !copy.getChildren().isEmpty()) {
        to.addChild(copy);
      }
    }
  }

  private static Optional<TestEngine> jupiter() {
    return ServiceLoader.load(TestEngine.class).stream()
        .filter(provider -> provider.type().getSimpleName().equals("JupiterTestEngine"))
        .map(ServiceLoader.Provider::get)
        .findFirst();
  }

  /**
   * Jupiter reports its findings once, in its own turn. A proxy also forwards the methods that
   * later versions add.
   */
  private static EngineDiscoveryRequest withoutListener(EngineDiscoveryRequest request) {
    return (EngineDiscoveryRequest)
        Proxy.newProxyInstance(
            EngineDiscoveryRequest.class.getClassLoader(),
            new Class<?>[] {EngineDiscoveryRequest.class},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals("getDiscoveryListener")
                    ? EngineDiscoveryListener.NOOP
                    : method.invoke(request, arguments);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            });
  }

  @Override
  public void execute(ExecutionRequest request) {
    new EngineRun(request.getEngineExecutionListener(), request.getConfigurationParameters())
        .execute(request.getRootTestDescriptor());
  }
}
