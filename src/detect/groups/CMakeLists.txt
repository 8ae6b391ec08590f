oddnote_module(groups USES core align)
