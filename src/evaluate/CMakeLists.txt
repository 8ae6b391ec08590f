oddnote_module(evaluate USES io stats scan)
