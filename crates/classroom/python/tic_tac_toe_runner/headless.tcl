# Keeps every window of the real Tk off the screen, and lists their visible content.

namespace eval headless {
    # The windows that the program itself has hidden, and the size that it asked for.
    variable hidden {}
    variable size {}
}

wm withdraw .
rename wm headless::real_wm
rename toplevel headless::real_toplevel

proc toplevel {window args} {
    headless::real_toplevel $window {*}$args
    headless::real_wm withdraw $window
    return $window
}

proc wm {action window args} {
    set value [lindex $args 0]
    switch -glob -- "$action $value" {
        "withdraw *" - "iconify *" - "state withdrawn" - "state iconic" {
            dict set headless::hidden $window 1
        }
        "deiconify *" - "state normal" {
            dict unset headless::hidden $window
        }
        "state zoomed" - "attributes -fullscreen" - "attributes -zoomed" {
            dict set headless::size $window {1920 1080}
        }
        "attributes -*" {}
        default {
            if {$action eq "geometry" && [scan $value %dx%d width height] == 2} {
                dict set headless::size $window [list $width $height]
            }
            return [headless::real_wm $action $window {*}$args]
        }
    }
    return
}

# These would take the keyboard focus from the user, or make a sound.
foreach command {focus grab bell raise} {
    proc $command args {}
}

# Returns one string for each item: its ID, kind, coordinates and options.
proc headless::list_items {canvas} {
    set items {}
    foreach item [$canvas find all] {
        set kind [$canvas type $item]
        switch -- $kind {
            line {set options {-fill -width}}
            polygon - rectangle - oval {set options {-fill -width -outline}}
            arc {set options {-fill -width -outline -start -extent}}
            text {set options {-fill -text -anchor -font}}
            image {set options {-image}}
            default continue
        }
        if {[$canvas itemcget $item -state] ne "hidden"} {
            set values [lmap option $options {$canvas itemcget $item $option}]
            lappend items "$item $kind {[$canvas coords $item]} $values"
        }
    }
    return $items
}

# The kind, path and text of each title and label, apart from what is on the turtle's canvas.
proc headless::list_texts {window turtle_canvas} {
    set texts {}
    set is_hidden [dict exists $::headless::hidden $window]
    if {[winfo toplevel $window] eq $window} {
        if {!$is_hidden} {
            lappend texts Title $window [headless::real_wm title $window]
        }
    } elseif {[winfo manager $window] eq ""} {
        return
    }
    switch -glob -- [winfo class $window] {
        *Label - Message - *Button {lappend texts Label $window [$window cget -text]}
        *Entry {lappend texts Label $window [$window get]}
        Text {lappend texts Label $window [$window get 1.0 end]}
        Listbox {lappend texts Label $window [$window get end]}
        Canvas {
            if {$window ne $turtle_canvas} {
                foreach item [$window find all] {
                    if {[$window type $item] eq "text"} {
                        lappend texts Label $window.$item [$window itemcget $item -text]
                    }
                }
            }
        }
    }
    foreach child [winfo children $window] {
        if {!$is_hidden || [winfo toplevel $child] eq $child} {
            lappend texts {*}[headless::list_texts $child $turtle_canvas]
        }
    }
    return $texts
}
