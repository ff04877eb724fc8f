"""English."""

from skillgraph.languages.language import Language

_AMOUNT = "([0-9]{1,4}|one|two|three|four|five|six|seven|eight|nine|ten)"
_PASSES = r"([\w-]{1,20} )?(rounds?|iterations?|attempts?|retries|tries|times|cycles?|passes|loops?)\b"
_AT_MOST = r"\b(at most|up to|max(imum)?\.?( of)?|no more than|cap(ped)?( at| of)?|limit(ed)?( to| of)?):?"

LANGUAGE = Language(
    labels={
        "requires": """requires|required|required sub-skill|required sub-skills|required skill
            required skills|required background|depends on|dependencies|skill dependencies|sub-skills
            skills used|uses skills|invokes|calls|delegates to""",
        "typically_follows": """prerequisite|prerequisites|prerequisite skill|prerequisite skills
            run after|runs after|comes after|preceded by|previous skill|upstream skills""",
        "typically_precedes": """next skill|next skills|next command|followed by|feeds into|hands off to
            hand off to|run before|runs before|comes before|downstream skills""",
        "alternative": "alternative|alternatives|use instead",
        "related": """related|related skill|related skills|related commands|related agents|works well with
            pairs with|pairs well with|see also|called by|used by|invoked by|required by""",
    },
    calls=r"""invok(e|es|ing)|(re-?)?run(s|ning)?|appl(y|ies|ying)|load(s|ing)?|spawn(s|ing)?|call(s|ing)?
        dispatch(es|ing)?( to)?|delegat(e|es|ed|ing)( \w+){0,4} to|launch(es|ing)?|execut(e|es|ing)
        activat(e|es|ing)|trigger|kick off|spin up|requires?|depends on|relies on|orchestrates?
        must (use|read|follow|understand)|(skill|task) tool( to \w+)?|(sub-?)?agents? with|drives?|driving
        route( \w+){0,2} to|falls? back to|ask|wraps?|composes?|subagent_type>""",
    uses="""us(e|es|ing)|follow(ing)?|read|consult|via|per|leverage|walk|through
        according to|(described|defined) in|builds? on""",
    before={
        "typically_follows": """after( running| using| completing| finishing| you run| invoking)?
            (outputs?|results?|plans?|reports?|artifacts?|findings|handoff|input|spec|brief) (of|from)
            (typically|usually|often|may) follows?|(produced|generated|written|created|left|saved) by
            assumes( that)?|presupposes|first (run|use|invoke|complete)|(start|begin) with
            (should|must) (already )?have (run|used|completed)|continues from|picks up (from|where)
            downstream of|follow-?up to""",
        "typically_precedes": r"""before( running| using| invoking| calling)?|prior to|upstream of
            precedes?|hand(s|ed|ing)?( \w+){0,3}[ -]?(off|over) to|hand(s|ed)?( \w+){1,3} to
            feed(s|ing)?( directly)?( into)?|(proceed|continue|transition|move on|advance)s? (to|with)
            follow(ed)?( it)?( up)? (with|by)
            (suggest|recommend|offer)(s|ing)?( to run| running| using| the user runs?)?|ready for
            consumed by|(outputs?|inputs?) (for|to)|prerequisite (for|of|to)|prepares? for|leads (in)?to
            terminal state is( invoking)?""",
        "alternative": r"""prefer|switch to|(redirect|defer)(s)?( \w+){0,2} to|(replaced|superseded) by
            in favou?r of|belongs? (to|in|with)|that('s| is)|instead,? (use|run|invoke|try|see)
            (a )?job (of|for)""",
        "related": r"""(invoked|called|used|loaded|required|dispatched|spawned|triggered|run) (by|from)
            (when|if) (invoked|called|run|triggered) (via|through|with)
            (reports?|reporting|escalates?) to|(coordinates?|collaborates?) with
            composes? with|calls? from
            referenced by|they (can|may)( also| always)? (invoke|run|use|call)
            instead of|rather than|unlike|same as|similar to|see also|such as|like|e\.g\.,?|for example,?
            part of|complements?|pairs?( well)? with|works?( well)? with|compared (to|with)|not|without""",
    },
    after={
        "typically_follows": r"""first(?! \w+ing)|beforehand|to( [\w-]+){1,4} first(?=\W*$)
            before (this|you|starting|(running|using) this)
            (must|should) (already )?(have (already )?(run|been|\w+ed)|be run (first|before))
            (has|have) (already )?(run|been run|completed|finished)""",
        "typically_precedes": """next(?! to| time)|afterwards?|after this
            (when|once) (done|finished|complete|ready)|(consumes|picks up|takes over)""",
        "alternative": r"""instead(?! of)|instead of this|is (better|more appropriate|preferred|the right)
            for (that|those)(?=\W*$)|'s (job|scope|territory|domain|responsibility)""",
        "related": "(calls|invokes|loads|uses|dispatches|runs) (this|me|you)|at any (time|point)",
    },
    other_work=r"first,? (and )?then(?! (this|return|come back))|before (?!us|runn|start|beginn|invok)\w+ing",
    called="""((must|should|will) be) (invoked|called|loaded|dispatched|spawned|run)(?! (by|from))
        (is|are) (invoked|called|loaded|dispatched|spawned)(?! (by|from))
        (is|are) required(?! by)""",
    sentence={
        "requires": "required( sub-?skills?| skills?| background)?(?=:)",
        "typically_follows": """before (you )?(start|begin|using this|running this)(ing|ning)?
            prerequisites?|(has|have)(n't| not) (yet )?(been )?run|if (it is |they are )?(missing|absent)""",
        "typically_precedes": r"""next( steps?)?(?=\W*[:,]| is)|afterwards?|as a follow-?up|transition to
            when ready
            (when|once|after) (you are |you're |this is |it is )?(done|finished|complete|approved)
            after (completion|approval)
            (want me|would you like( me)?) to|suggest(ion|ed)?(?=:)
            (tell|remind) (the user|them)|let (the user|them) know""",
        "alternative": """not (for|when)
            (do not|don't|never) (use|invoke|trigger)( this| it)?( skill)? (for|when|if|to)|out of scope
            does not (cover|handle)|instead(?= ?[,:])|deprecated""",
        "related": r"""examples?(?=\W*:| skills)|(good|bad|wrong)(?=:)
            (invoked|called|used|required|loaded) by|see also
            reports to|(coordinates|collaborates) with|escalation""",
    },
    section={
        "typically_follows": """pre-?requisites?|preconditions?|before (you )?(start|begin)(ing|ning)?
            upstream|(comes|runs?) after|typically follows|inputs? from|preceded by|receives from""",
        "typically_precedes": r"""^\W*next|next (steps?|actions?|skills?|commands?)|precedes
            what('s| comes)? next|hand-?offs?|follow-?ups?|downstream|after (completion|this|finishing)
            when (done|finished|complete)|feeds into""",
        "alternative": """(when )?not to use|(do not|don't) use|not for|out of scope|alternatives?|instead
            (does not|doesn't|must not) (do|cover)|(skip|avoid) (this |it )?when
            what('s| (this|it)( \\w+)? is) not|boundar(y|ies) with""",
        "requires": """required|requires|dependencies|depends on|sub-?skills
            (skills?|agents?) (used|invoked|to load)|invokes?|calls|dispatch(es)?|delegates
            spawns?|leverages?
            (use|uses|load|loads|apply|reference)( the| these| following| relevant)* (skills|agents)""",
        "related": r"""related|see also|examples?|(called|used|invoked|required) by|catalog(ue)?|comparison
            vs|versus|anti-?patterns?|forbidden|never|credits|changelog|further reading|integration
            companions?|reports to|(coordinat|collaborat)\w+ with|escalat\w+""",
    },
    consults=r"""appl(y|ies|ying)|follow(ing)?|read|consult|per|according to|(described|defined) in|builds? on
        must (read|follow|understand)""",
    loads="load|activate|read|consult",
    next_words="next|hand-?offs?",
    hands_on="(hand|feed)(s|ed|ing)?",
    narrates=r"""(when|whenever|while|if|until|unless|time) (you|they|we)( are|'re)?
        (when|whenever|while|if)(?= \w+ing)|you('re| are)|someone|callers?|users?(?= \w+s\b)
        (?!need)\w{3,}ed(?= (via|through) )""",
    banned_titles=r"""forbidden|prohibited|anti-?patterns?|mistakes?|red flags|^\W*(never|don'ts?)(?=\W*$)""",
    another_need="for|if you (only |just )?(need|want)|to do",
    plain_use="use",
    points="see|try|refer to|check|go to",
    negations="not|never|no longer|n't|(no|not|n't) need to|avoid|without|skip|cannot",
    bans="do not|don't|never|must not",
    last_of_a_ban="n?or",
    fillers=r"""the|an?|your|our|its|this|that|their|each|both|either|\d+|one|two|new|fresh|local
        installed|relevant|separate|sibling|companion|dedicated|parallel|named|called|also|now|slash|type""",
    joiners="and/or|and|or|then|plus",
    other_nouns="""(label|tag|field|key|flag|option|mode|state|status|stage|branch|folder|directory|file)s?
        (endpoint|route|parameter|argument|property|function|method|class|package|library|module)s?
        (tool|column|value|type|sub-?command|section)s?""",
    nouns={
        "skill": "(sub-?)?skills?",
        "agent": "(sub-?)?agents?",
        "command": "(slash[ -])?commands?",
        "mcp": "mcp( servers?)?",
    },
    in_the_role_of="as an?",
    skill_word="skill",
    agent_word="(sub-?)?agent",
    plural_ending="s",
    stop_words="""the|and|for|with|when|use|used|using|this|that|users?|wants?|asks?|needs?|skill|from|into|your
        you|are|any|all|can|should|also|such|like|including|about|its|their|have|has|not""",
    field_keys={
        "alternative": "alternatives?|(use)?instead|(replaced|superseded)by|conflicts(with)?",
        "typically_follows": """(typically)?follows|(runs?)?after|prereq(uisite)?s?|predecessors?|previous
            upstream|benefitsfrom|precededby|buildson""",
        "typically_precedes": """(typically)?precedes|(runs?)?before|(suggested)?next(steps?)?|handoffs?(to)?
            successors?|downstream|feeds(into)?|followedby|followups?|chainsto""",
        "related": """related(to)?|seealso|similar(to)?|(pairs|works|integrates|composes)(well)?with
            companions?|complement(s|ary)|(used|called|invoked|required)by|dependents|recommended
            suggested""",
        "requires": """depends(on)?|dependenc(y|ies)|deps|require[sd]|needs|uses|calls|invokes|delegates(to)?
            includes|orchestrates""",
    },
    name_keys="name|id|required|optional|allowed|preload|preloaded",
    related_titles="related skills|related skill",
    part_labels="related|works well with|pairs with",
    relation_words="^(related|see|not|never)|(follows?|precedes?|with|into|by|instead)$",
    no_order=r"^(related|see|not|never|may|note|example|alternat|require|uses?\b|depend)|\b(with|instead|by)$",
    nothing="nothing|none|n/a",
    list_openers=r"either|both|(any|one|all|each)\s+of",
    quantifiers="an?|any|some|every",
    exclusions=r"not|never|instead\s+of|rather\s+than",
    installed="installed",
    kit_word="kit('s)?",
    definite="the",
    indefinite="an?|any|your|own|new",
    determiners="this|each",
    not_nouns=r"""and|or|for|to|is|are|was|will|can|has|in|on|with|when|if|that|which|as|at|by|from|of|then
        first|next|instead|before|after|the|an?|it|here|too|now|again|should|must|phase|step|stage
        during|within|inside|while|until|use""",
    may_be_verbs=r"\w+s|\w+ed",
    predicates=r"""(is|was)(n't)?(?= [^`"'])|has|does|can|will|\w{2,}[^s\W]s""",
    adjectives=r"""(well|best|most|non|self|sub|high|low|top|third|per|multi|cross)-.*
        .*-(specific|based|level|related|purpose|appropriate|in|up|only|like|aware|wide|facing|known|written)
        .*-\w+[^e]ed""",
    advises="use|via",
    step_words="phase|step|stage",
    verb_endings="s|ing",
    around_a_call="(after|before)( .*)?|.* (by|from|of)|first.*|(start|begin) with",
    hedges="if|unless|optional(ly)?|otherwise|in case|when needed|as needed|alternatively",
    ways_back=r"""(go(es|ing)?|loops?|send|sent|circle|route|hand)( \w+)? back|back (to|with)
        return(s|ing)? to|re-?(run|running|invoke|think|thinking|visit|work|do|open)|again|retry|repeat
        escalat\w+|pivot|fail(s|ed|ure|ures)?|rejected|needs? (revision|changes|work)""",
    lacks=r"""missing|not found|absent|(does not|doesn't|do not|don't) exist|(is|are) empty|if not(?! \w+ing)
        no( [\w./-]+){1,4} (found|exists?)|(no|not)( [\w./-]+){1,4}(?=\?)""",
    to_the_user="""(suggest|recommend|advis|propos)(e|es|s|ed|ing)?|consider|offer|schedule
        you (can|may|could|might)
        (ask|prompt|instruct|direct|point|tell|inform|warn|remind)s? (the )?(user|them)|did you|reminders?
        (the )?users? (can|may|should|must|will|needs? to|runs?|invokes?)""",
    said_to_anyone="(re-?)?run(ning)?|use|via",
    first="first",
    guide_files="""guides?|workflows?|getting started|quick ?start|tutorial|walkthrough|usage|how it works
        lifecycle|pipeline|methodology|overview|cheat ?sheet""",
    no_guide_files="""contributing|upgrad(e|ing)|migrat(e|ion|ing)|roadmap|todos?|security|licen[sc]e|conduct
        troubleshooting|plans|specs|brainstorms""",
    order_titles="""workflow|pipeline|process|life ?cycle|loop|cycle|flow|steps|phases|stages|order|sequence
        how (it|this|they) (all )?works?|journey|path|chain|walkthrough|end-to-end|tutorial
        step[ -]by[ -]step""",
    main_order=r"""the|an?|core|basic|main|typical|recommended|suggested|standard|full|complete|common|daily
        development|dev|feature|example|usage|overview|in|of|is|run|these|this|\w+-(step|phase|stage)""",
    first_steps_titles="get(ting)? started|quick[ -]?start|first steps",
    start_titles="""get(ting)? started|quick ?-?start|start here|first (steps|run|time|use)
        where to (start|begin)|your first|how to use""",
    contents_titles=r"""what('s| is) (included|inside|new)|what you get|features|available|contents
        catalog(ue)?|inventory|reference|options|tips|principles|faq|choose|one of|any of|i want|when to use
        use when|(skills|commands|agents|tools|utilities)(?=[\W\d]*$)|related|other|additional""",
    hierarchy_titles=r"""hierarchy|escalat\w+|delegat\w+|architecture(?! (phase|decision))|dependenc(y|ies)
        alias(es)?|renamed""",
    order_columns="order|sequence",
    speakers="you|user|me|human|claude",
    then="then|followed by",
    once="after|once",
    starts_before=r"""(start|begin)(s|ning|ing)? (with|by|here)|to (get started|begin|start(?= ?[,:]))
        first,? (run|use|type)|after install(ing|ation),? (run|type)|entry ?point( is)?|new here""",
    starts_after=r"""start here|to (get started|begin)|(is )?(the|your) (main )?(entry ?point|starting point)
        once per (repo|project)\w*|(run )?(this )?first(?=\W*$|[.,])""",
    start_names=r"([\w:-]*[:-])?(start|init|setup|onboard(ing)?|getting-started|new-project|kickoff)",
    places="(endpoint|route|url|href|path|page|folder|volume|api|quick action|switch)s?|director(y|ies)|cd",
    role_endings="er|or|ist|ian|ect|ant|ert",
    doers=r"""\w+ed by|from|during the|(escalat|report|delegat|redirect|hand)\w*( \w+){0,2} to
        (coordinat|consult|work)\w* with""",
    tag_keys="keywords|tags|topics|labels?|categor(y|ies)|triggers|type",
    prefixed_things="(scope|permission|label|event|tag|key|role|topic|channel)s?",
    skill_things="(format|set|file|name|folder|directory|template|structure|level)s?",
    runs=r"(re-?)?run(s|ning)?|invok(e|es|ing)|execut(e|es|ing)|typ(e|ing)(?!\W*:)|command|skill",
    may_run="us(e|es|ing)|try|calls?|launch|trigger|(start|begin|continue|finish|up) with|(off|over) to",
    other_programs="""(endpoint|route|url|uri|webhook|probe|redirect)s?|curl|bot|slack|discord|telegram|gitlab
        chat""",
    web_words=r"apis?|rest(ful| apis?)|nouns|server|browser|requests?|pages?|mount\w*",
    past_before="""(formerly|previously)( called| named| known as)?( the)?|renamed from|used to be|was called
        (the|now)[ -](retired|former|old|removed|deleted)""",
    past_after=r"""(was|has been|is now) (renamed|removed|retired|deleted|merged into)|no longer exists
        [—–(-] ?(moved|removed|renamed|retired)(?=\W*$)""",
    past_titles="change ?log|release notes|(version|release|revision) history|what.s new",
    optional=r"""(if|when|where) [^.;]{0,80}?\b(installed|available|present|exists?|enabled)
        if (you have|there is|the (user|project|repo\w*) has)
        (ha(s|ve|ving)|without) (an?|the) [^.;]{0,60}?\b(installed|available)
        coming soon|not (\w+ )?yet|to be added|third-party|or (similar|equivalent)
        (?<=\()(optional|planned|todo|tbd|coming|future|external|deprecated)""",
    if_absent=r"""if (neither|none) [^.,;]{0,40}?\b(installed|available(-\w+)?)
        if( (it|they|(th\w+ )?(skill|agent|plugin)s?) (is|are))?(n't | not | un)(installed|available)""",
    elsewhere="install(s|ed|able)?|external|official|upstream|built-in|community",
    template_word="template",
    or_word="or",
    outdated="""no longer|formerly|deprecated|replaces|(was|been) (renamed|removed)
        (adapted|ported|forked) from""",
    denials=r"^no|there('s| is) no|(not|never|don't) (run|invoke|call|use|suggest)( \w+)?",
    for_example=r"e\.g\.|for (example|instance)|such as|like",
    example_labels=r"(good|bad|wrong|avoid|format|syntax)(?=\W*:)|examples?",
    example_titles=r"((good|bad|usage|an) )?example(?!s\W*$)",
    hypothetical=r"suppose|imagine|hypothetical|mistakenly|by mistake|(creates|generates|produces)(?=\W*$)",
    placeholders=r"""foo|bar|baz|xyz|abc|name|file|filename|anchor|something|whatever|placeholder|example
        (skill|file|agent|command|plugin|section|script|topic)[-_]?(name|skill|agent|id)(-\w+)?
        (other|new|example)[-_]?(name|skill|agent|id)(-\w+)?
        (related-)?(skill|agent|command)[-_]?[a-cx-z1-3]|relative|path/to""",
    placeholder_starts="my|your|some|another",
    from_plugin="from|in|of",
    plugin="plugin",
    range_words="to|through|and",
    no_procedure_titles=r"""\b(examples?|samples?|templates?|tutorials?|walk-?throughs?|roadmaps?)\b
        \b(case stud(y|ies)|timelines?|future)\b
        \b(strateg(y|ies)|migrations?|roll-?outs?)\b(?!.*\b(workflow|process|procedure|steps|phases)\b)""",
    numerals="one|two|three|four|five|six|seven|eight|nine|ten",
    lesser_step_words="pass|part|task|gate|round|wave",
    procedure_titles="""work ?flow|process|procedure|steps|phases|stages|step[- ]by[- ]step|sequence|pipeline
        (execution|process) flow|algorithm""",
    job_titles="""instructions?|tasks?|job|mission|run|execution|execute|protocol|approach|method(ology)?|flow
        loop|checklist|playbook|actions|outline|behaviou?r|implementation|usage|guide|overview|order
        how (it|this( skill| command)?) works|how to (use|run|apply)( it| this( skill| command)?)?
        what (to do|you (must |should )?do|(it|this( skill| command)?) does)|when (invoked|activated)""",
    vague_procedure_titles="execution|instructions|protocol|methodology",
    whole_job=r"""the|your|core|main|standard|basic|general|typical|default|recommended|overall|full|complete
        detailed|mandatory|required|operating|working|agent|skill|command|high-level|end-to-end|\d+""",
    no_steps_titles=r"""principles?|rules?|guidelines?|guardrails?|constraints?|requirements?|prerequisites?
        practices?|tips?|pitfalls?|mistakes?|gotchas?|(anti-?)?patterns?|concepts?|capabilities|features
        troubleshooting|recovery|errors?|failures?|fallbacks?|edge cases?|outputs?(?! process)|deliverables?
        frameworks|components|format|structure|criteria|questions|options|references?|resources|notes?|contents|summary|types
        next steps?|when (not )?to|use cases?|scenarios?|workflows|(common|key) \w+|install(ation|ing)?
        set-?up|pre-?flight|contributing|self-\w+|collaborative|priorit(y|ies)|limitations?|objectives?""",
    in_order="""in (this |that |strict |the following )?(order|sequence)|sequentially|step[- ]by[- ]step
        (these|following) (\\w+ )?(steps|phases|stages)|do the following
        (this|following) (\\w+ )?(process|workflow|procedure)""",
    step_openers=r"first|then|next|now|finally|optional(ly)?|always|\w{3,}ly|(if|when|once|after|for)[^,]*,",
    step_verbs=r"""\w{2,}(i[sz]e|yze|ify)|re-\w+
        (?!if|when|how|why|what|for|in|on)\w+(?<!ing)(?= (the|an?|your|each|every|all|it|them|any|whether)\b)
        accept|add|address|adjust|agree|align|analyse|announce|answer|append|apply|approve|archive|ask|assemble
        assess|assign|attach|audit|begin|benchmark|brainstorm|branch|break|build|bump|calculate|call|capture
        challenge|check|choose|clean|clear|clone|close|cluster|collect|combine|commit|compare|compile|complete
        compose|compute|conduct|configure|confirm|connect|consider|consolidate|construct|continue|convert|copy
        count|craft|create|cross-\w+|debug|decide|decompose|deduplicate|define|delegate|delete|deliver|deploy
        derive|describe|design|detect|determine|develop|diagnose|discover|discuss|dispatch|display|do|document
        download|draft|draw|edit|emit|enable|ensure|enter|enumerate|establish|estimate|evaluate|examine|execute
        expand|explain|explore|export|extract|fetch|fill|filter|find|finish|fix|flag|follow|format|frame|gather
        generate|get|give|go|group|hand|handle|highlight|implement|import|improve|include|infer|inform|ingest
        insert|inspect|install|integrate|interpret|interview|inventory|investigate|invoke|isolate|iterate|keep
        launch|let|link|list|listen|load|locate|log|look|maintain|make|map|mark|match|measure|merge|migrate
        monitor|move|name|navigate|note|observe|obtain|offer|open|outline|output|parse|pass|perform|persist|pick
        plan|poll|populate|post|prepare|present|preview|print|probe|process|produce|profile|prompt|propose|prove
        provide|publish|pull|push|query|rank|rate|read|receive|recommend|reconcile|record|refactor|refine
        reflect|refresh|register|remove|rename|render|repeat|replace|reply|report|reproduce|request|rerun
        research|resolve|respond|restate|restore|retrieve|return|review|revise|rewrite|route|run|save|scaffold
        scan|schedule|scope|score|search|select|send|set|setup|share|ship|show|sketch|sort|spawn|split|stage
        start|state|stop|store|study|submit|suggest|surface|survey|switch|sync|tag|take|tell|test|think|trace
        track|train|transform|translate|triage|trigger|try|tune|understand|update|upload|use|validate|view|wait
        walk|watch|wire|work|wrap|write""",
    goes_on=r"""\b(skip|jump|go|proceed|continue|move|advance|route)( (ahead|on|straight|directly))* to
        \b(continue|proceed|resume|start) (with|at|from)|(→|->)(?= ?\w)""",
    skips=r"\bskip",
    jump_conditions="(only |even )?(if|when|unless|once)|otherwise|else|on (failure|success|error|approval)",
    gives_work=r"""(give|pass|send|hand|assign|submit|forward)( [^.;:]{1,60}?)? to|have|let|engage
        (re-)?(check|verify|review|test|validate)( [^.;:]{1,40}?)? with|(sub-?)?agents?\**:""",
    mode_words="mode|option|path|route|variant|case|if|when|only",
    in_parallel="parallel|concurrent(ly)?",
    goes_back=r"""\b((go|goes|going|loops?|jump|head|circle|cycle|fall) )?back to|\breturn(s|ing)? to
        \b((go|loop) to|repeat( from)?|re-?run( from)?|redo)
        \b(restart|start over|start again|retry) (from|at|with)""",
    not_going_back=r"""\b(not|never|without|no need to)|n['’]t
        \b(refers?|referring|looks?|points?|links?|traces?|maps?|ties?|relates?)""",
    round_limits=rf"""
        {_AT_MOST} {_AMOUNT} {_PASSES}(?! (faster|slower|larger|smaller|more|less|as|the|per|an?)\b)
        {_AT_MOST} [a-z]{{1,12}} {_AMOUNT} (rounds|iterations)\b
        \b{_AMOUNT} {_PASSES} (at most|max(imum)?)\b""",
    fallback_labels=r"fallback\b[^*_\n]{0,40}",
    abbreviations=r"e\.g\.|i\.e\.|etc\.",
    creates=r"""(creat|writ|sav|generat|produc|stor|mov|renam)(e|es|ed|ing|ten)
        outputs?|adds?|emits?|exports?|append|touch|mkdir|record|put|place|scaffold|make|log|copy
        keep(?! to)(?= \w+ \w+)""",
    destinations="create|to|in|into|at|as|under|called|named|here|files?|folders?|director(y|ies)",
    reads="""see|read|refer|load|consult|run|us(e|ing)|follow(ing)?(?!:)|from|with|via|per|check|open|by
        described|documented|defined|listed|found|detailed|shown|explained|according|templates?|based""",
    made_later=(
        r"^\W*((file|folder|directory) )?((is|are|will be|gets?|to be) (\w+ )?)?(auto-?)?"
        r"(created|generated|written|produced)(?! \w+ (for|of)\b)|creat(e|ing) (it|this)"
    ),
    users_project=(
        "(your|user's|target|current|their|the) (own )?(project|repo(sitory)?|codebase|workspace|app)"
    ),
    bundled="see|refer|references?|bundled|resources|included",
    any_user="you|me|user(name)?|your-?(user)?name|someone|dev|runner",
    this_kit="(this|the) (pack(age)?|plugin|repo(sitory)?|collection|kit|library|marketplace)",
    holds="has|holds|contains|includes|ships( with)?|provides|offers|bundles",
)
