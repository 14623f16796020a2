package dev.orrery.internal.util.code;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * What the user's code does with the result of a call, read from its class file. Each answer is
 * false where the file cannot be read or has no line numbers.
 */
public final class CallResults {
  private record Instruction(AbstractInsnNode node, int line) {
    int opcode() {
      return node.getOpcode();
    }
  }

  /** The instructions of each method, by its name and descriptor. */
  private static final ClassValue<Map<String, List<Instruction>>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<String, List<Instruction>> computeValue(Class<?> type) {
          return read(type);
        }
      };

  private CallResults() {}

  /** Whether a line calls a method of this name, and throws no result of it away. */
  public static boolean isUsed(SourceLine at, String callee) {
    List<Instruction> code = codeAround(at);
    List<Integer> calls = calls(code, at, callee);
    return !calls.isEmpty()
        && calls.stream()
            .allMatch(
                call ->
                    !((MethodInsnNode) code.get(call).node).desc.endsWith(")V")
                        && code.get(call + 1).opcode() != Opcodes.POP);
  }

  /**
   * Whether the object that a line's one call of a method returns is put in a local variable, which
   * is read below a later line.
   */
  public static boolean isReadBelow(SourceLine at, String callee, int laterLine) {
    List<Instruction> code = codeAround(at);
    List<Integer> calls = calls(code, at, callee);
    if (calls.size() != 1 || laterLine < at.line()) {
      return false;
    }
    int store = calls.get(0) + (code.get(calls.get(0) + 1).opcode() == Opcodes.CHECKCAST ? 2 : 1);
    return code.get(store).node instanceof VarInsnNode variable
        && variable.getOpcode() == Opcodes.ASTORE
        && isRead(code.subList(store + 1, code.size()), variable.var, laterLine);
  }

  /** Follows jumps, so that the {@code else} of the branch that holds the line does not count. */
  private static boolean isRead(List<Instruction> code, int variable, int belowLine) {
    AbstractInsnNode resumeAt = null;
    boolean reached = false;
    for (Instruction instruction : code) {
      int opcode = instruction.opcode();
      reached |= instruction.line >= belowLine;
      if (resumeAt != null) {
        resumeAt = instruction.node.equals(resumeAt) ? null : resumeAt;
      } else if (instruction.node instanceof VarInsnNode access && access.var == variable) {
        if (opcode != Opcodes.ALOAD || instruction.line > belowLine) {
          return opcode == Opcodes.ALOAD;
        }
      } else if (reached && opcode == Opcodes.GOTO) {
        resumeAt = targetAhead((JumpInsnNode) instruction.node);
      } else if (reached && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        return false;
      }
    }
    return false;
  }

  /** The instruction before which a jump lands, if it goes forward. */
  private static @Nullable AbstractInsnNode targetAhead(JumpInsnNode jump) {
    for (AbstractInsnNode next = jump; next != null; next = next.getNext()) {
      if (next.equals(jump.label)) {
        return next;
      }
    }
    return null;
  }

  private static List<Integer> calls(List<Instruction> code, SourceLine at, String callee) {
    return Stream.iterate(0, i -> i < code.size(), i -> i + 1)
        .filter(i -> code.get(i).line == at.line())
        .filter(i -> code.get(i).node instanceof MethodInsnNode call && call.name.equals(callee))
        .toList();
  }

  private static List<Instruction> codeAround(SourceLine at) {
    return METHODS.get(at.type()).getOrDefault(at.method() + at.descriptor(), List.of());
  }

  private static Map<String, List<Instruction>> read(Class<?> type) {
    ClassNode node = new ClassNode();
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      new ClassReader(in).accept(node, ClassReader.SKIP_FRAMES);
    } catch (IOException | IllegalArgumentException e) {
      return Map.of();
    }
    Map<String, List<Instruction>> methods = new HashMap<>();
    node.methods.forEach(method -> methods.put(method.name + method.desc, instructions(method)));
    return methods;
  }

  private static List<Instruction> instructions(MethodNode method) {
    Stream.Builder<Instruction> code = Stream.builder();
    int line = 0;
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LineNumberNode number) {
        line = number.line;
      } else {
        code.add(new Instruction(node, line));
      }
    }
    return code.build().toList();
  }
}
