using System.Reflection;
using System.Reflection.Emit;

namespace Culvert.Il;

/// <summary>An instruction of IL, whose name is that of its long form.</summary>
internal sealed class Instruction(int offset, string name)
{
    private static readonly OpCode[] Codes = Table();

    internal int Offset => offset;

    internal string Name { get; private set; } = name;

    /// <summary>A number, the place of a variable, a token, or the offset of a branch's target.</summary>
    internal long Operand { get; private set; }

    internal int[] Targets { get; private set; } = [];

    internal static List<Instruction> Decode(byte[] code)
    {
        List<Instruction> all = [];
        using BinaryReader reader = new(new MemoryStream(code));
        while (reader.BaseStream.Position < code.Length)
        {
            int offset = (int)reader.BaseStream.Position;
            int first = reader.ReadByte();
            OpCode op = Codes[first == 0xfe ? 256 + reader.ReadByte() : first];
            Instruction made = new(offset, op.Name!.EndsWith(".s", StringComparison.Ordinal) ? op.Name[..^2] : op.Name);
            made.ReadOperand(op.OperandType, reader);
            all.Add(made);
        }
        return all;
    }

    private static OpCode[] Table()
    {
        var codes = new OpCode[512];
        foreach (FieldInfo field in typeof(OpCodes).GetFields())
        {
            var op = (OpCode)field.GetValue(null)!;
            codes[(op.Size - 1) * 256 + (op.Value & 0xff)] = op;
        }
        return codes;
    }

    private void ReadOperand(OperandType type, BinaryReader reader)
    {
        Operand = type switch
        {
            OperandType.InlineNone => 0,
            OperandType.ShortInlineVar => reader.ReadByte(),
            OperandType.ShortInlineI or OperandType.ShortInlineBrTarget => reader.ReadSByte(),
            OperandType.InlineVar => reader.ReadUInt16(),
            OperandType.InlineI8 or OperandType.InlineR => reader.ReadInt64(),
            _ => reader.ReadInt32(),
        };
        if (type is OperandType.ShortInlineBrTarget or OperandType.InlineBrTarget)
        {
            Targets = [(int)(Operand += reader.BaseStream.Position)];
        }
        else if (type == OperandType.InlineSwitch)
        {
            Targets = new int[Operand];
            long end = reader.BaseStream.Position + 4 * Operand;
            for (int k = 0; k < Targets.Length; k++)
            {
                Targets[k] = (int)end + reader.ReadInt32();
            }
        }
        else if (type == OperandType.InlineNone && Name.Split('.') is ["ldarg" or "ldloc" or "stloc", _] or ["ldc", "i4", _])
        {
            Operand = Name == "ldc.i4.m1" ? -1 : Name[^1] - '0';
            Name = Name[..Name.LastIndexOf('.')];
        }
    }
}
