oddnote_module(dataset USES io)
