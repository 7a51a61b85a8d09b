/* A panic aborts, so only a backtrace would read these 480 KB. A build with debug information keeps them. */
SECTIONS { /DISCARD/ : { *(.eh_frame) *(.gcc_except_table .gcc_except_table.*) } } INSERT AFTER .text;
