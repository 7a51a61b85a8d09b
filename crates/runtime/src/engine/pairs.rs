macro_rules! with_pairs {
    ($user:ident! { $($input:tt)* }) => {
        $user! {
            [
                GetField_B_TakeField = GetField B TakeField,
                GetField_B_SetField = GetField B SetField,
                GetField_B_CallMethod1 = GetField B CallMethod1,
                GetField_B_CallMethod2 = GetField B CallMethod2,
                GetField_B_CallMethod3 = GetField B CallMethod3,
                GetField_B_CallAppendMethod = GetField B CallAppendMethod,
                GetField_B_GetListItem = GetField B GetListItem,
                GetField_B_SetListItem = GetField B SetListItem,
                GetField_B_GetIter = GetField B GetIter,
                GetField_B_Return = GetField B Return,
                GetField_B_SkipIfTrue = GetField B SkipIfTrue,
                GetField_B_SkipIfFalse = GetField B SkipIfFalse,
                GetField_B_SkipIfIsNot = GetField B SkipIfIsNot,
                GetField_B_SkipIfNe = GetField B SkipIfNe,
                GetField_B_SkipUnlessLt = GetField B SkipUnlessLt,
                GetField_B_SkipUnlessGt = GetField B SkipUnlessGt,
                GetField_B_Add = GetField B Add,
                GetField_B_Sub = GetField B Sub,
                GetField_B_MulFloat = GetField B MulFloat,
                GetField_C_SetField = GetField C SetField,
                GetField_C_GetListItem = GetField C GetListItem,
                GetField_C_CallLen = GetField C CallLen,
                GetField_C_SkipIfEq = GetField C SkipIfEq,
                GetField_C_SkipIfNe = GetField C SkipIfNe,
                GetField_C_SkipUnlessLt = GetField C SkipUnlessLt,
                GetField_C_SkipUnlessGt = GetField C SkipUnlessGt,
                GetField_C_Add = GetField C Add,
                GetField_C_Sub = GetField C Sub,
                GetField_C_Mul = GetField C Mul,
                GetField_C_AddFloat = GetField C AddFloat,
                GetField_C_SubFloat = GetField C SubFloat,
                GetField_C_MulFloat = GetField C MulFloat,
                LoadGlobal_B_Call1 = LoadGlobal B Call1,
                LoadGlobal_B_Call2 = LoadGlobal B Call2,
                LoadGlobal_B_Call3 = LoadGlobal B Call3,
                LoadGlobal_B_GetFromType = LoadGlobal B GetFromType,
                LoadGlobal_B_TakeField = LoadGlobal B TakeField,
                LoadGlobal_B_GetListItem = LoadGlobal B GetListItem,
                LoadGlobal_B_SkipIfFalse = LoadGlobal B SkipIfFalse,
                LoadGlobal_B_Add = LoadGlobal B Add,
                LoadGlobal_B_Mod = LoadGlobal B Mod,
                LoadBuiltin_B_CallLen = LoadBuiltin B CallLen,
            ]
            $($input)*
        }
    };
}
pub(super) use with_pairs;
