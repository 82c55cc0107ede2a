// C#'s type maps. Every signature is blittable, so no call allocates or needs a marshalling stub.
%include "enumsimple.swg"
#define %str(text) `text`
%csconst(1);

// A function's comment describes only the parameters that the top of its header does not.
%pragma(csharp) moduleimports = "#pragma warning disable CS1573"

%pragma(csharp) moduleclassmodifiers = "public static unsafe class"
%pragma(csharp) imclassclassmodifiers = "internal static unsafe class"

%define %exceptions_switch(constant)
%pragma(csharp) modulecode = %{
  /// <summary>Whether this library's failures throw, as they do at first, or return their status. It holds for the whole process.</summary>
  public static bool ExceptionsEnabled {
    get => RuntimeApi.ExceptionsGet(RuntimeApi.constant);
    set => RuntimeApi.ExceptionsSet(RuntimeApi.constant, value);
  }
%}
%typemap(csout) culvert_status {
    return Marshalling.Checked(RuntimeApi.constant, $imcall);
  }
%enddef

%define %passed(c_type, cs_type)
%typemap(ctype) c_type #c_type
%typemap(imtype) c_type #cs_type
%typemap(cstype) c_type #cs_type
%typemap(csin) c_type "$csinput"
%typemap(in) c_type "$1 = ($1_ltype)$input;"
%typemap(out) c_type "$result = $1;"
%typemap(csout) c_type {
    return $imcall;
  }
%enddef

// A value, and its output parameter.
%define %value(c_type, cs_type)
%passed(c_type, cs_type)
%passed(c_type*, cs_type*)
%typemap(cstype) c_type* %str(out cs_type)
%typemap(csin, pre="    $csinput = default;\n    fixed (cs_type* $csinput_at = &$csinput) {", terminator="    }") c_type* "$csinput_at"
%enddef

%define %handle(c_type)
%value(c_type, nint)
%enddef

%value(int32_t, int)
%value(int64_t, long)
%value(uint64_t, ulong)
%value(double, double)
%value(culvert_scalar, Scalar)
%value(size_t, nuint)
%value(void*, nint)
%passed(const void*, nint)
%passed(culvert_pin, nint)
%passed(culvert_unpin, nint)
%passed(culvert_release, nint)

%passed(culvert_bool, int)
%typemap(cstype) culvert_bool "bool"
%typemap(csin) culvert_bool "$csinput ? 1 : 0"
%typemap(csout) culvert_bool {
    return $imcall != 0;
  }
%passed(culvert_bool*, int*)
%typemap(cstype) culvert_bool* "out bool"
%typemap(csin, pre="    int $csinput_value = 0;", post="      $csinput = $csinput_value != 0;") culvert_bool* "&$csinput_value"

%passed(const char*, byte*)
%typemap(cstype) const char* "string"
%typemap(csin, pre="    fixed (byte* $csinput_at = Marshalling.Encode($csinput)) {", terminator="    }") const char* "$csinput_at"
%typemap(csout) const char* {
    return Marshalling.Decode($imcall);
  }
%passed(const char**, byte**)
%typemap(cstype) const char** "out string"
%typemap(csin, pre="    byte* $csinput_at = null;", post="      $csinput = Marshalling.Decode($csinput_at);") const char** "&$csinput_at"

// Where several C arguments are one in C#, the ctype and imtype maps name all but the last.
%define %list(c_type, cs_type, data, length)
%typemap(ctype) (const c_type* data, size_t length) %{c_type* $1_name_at, int%}
%typemap(imtype) (const c_type* data, size_t length) %{cs_type* $1_name_at, int%}
%typemap(cstype) (const c_type* data, size_t length) %{global::System.ReadOnlySpan<cs_type>%}
%typemap(csin, pre="    fixed (cs_type* $csinput_at = $csinput) {", terminator="    }") (const c_type* data, size_t length) "$csinput_at, $csinput.Length"
%typemap(in) (const c_type* data, size_t length) "$1 = $1_name_at; $2 = $input;"
%enddef

%list(int64_t, long, shape, rank)
%list(culvert_array, nint, a, a_count)
%list(culvert_sparse, nint, blocks, count)
%list(culvert_handle, nint, inputs, count)
%list(culvert_scalar, Scalar, arguments, count)

// A list that the call fills.
%apply (const int64_t* shape, size_t rank) { (int64_t* extents, size_t room) };
%typemap(cstype) (int64_t* extents, size_t room) "global::System.Span<long>"

%define %callback_of(c_type, cs_type, Function)
%typemap(ctype) (c_type callback, void* user, culvert_release release) %{c_type call, culvert_release release, void*%}
%typemap(imtype) (c_type callback, void* user, culvert_release release) "nint call, nint release, nint"
%typemap(cstype) (c_type callback, void* user, culvert_release release) cs_type
%typemap(csin) (c_type callback, void* user, culvert_release release) %{Marshalling.Function, Marshalling.Release, Marshalling.Keep($csinput)%}
%typemap(in) (c_type callback, void* user, culvert_release release) "if ($input != nullptr) { $1 = call; $2 = $input; $3 = release; }"
%enddef

%callback_of(culvert_callback, "global::System.Action<int>", Call)
%callback_of(culvert_result_callback, "global::System.Action<int, Scalar>", CallWithResult)

%callback_of(culvert_log_callback, "global::System.Action<int, string>", CallLog)
%callback_of(culvert_apply, "ApplyCallback", CallApply)
%callback_of(culvert_piece, "PieceCallback", CallPiece)

%callback_of(culvert_progress, "ProgressCallback", CallProgress)
%typemap(csin, pre="    var $csinput_relay = ProgressRelay.Of($csinput);", post="      $csinput_relay?.Rethrow();")
  (culvert_progress callback, void* user, culvert_release release) "Marshalling.CallProgress, Marshalling.Release, Marshalling.Keep($csinput_relay)"
