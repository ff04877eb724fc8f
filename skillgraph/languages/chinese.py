from skillgraph.languages.language import Language

CHINESE = Language(
    labels={
        "requires": "依赖|依赖技能|必需子技能|必需的子技能|必需技能|必需背景",
        "typically_follows": "前置|前置技能|前置条件|上一步|上游技能",
        "typically_precedes": "后续技能|下游技能",
        "alternative": "替代|替代方案|替代技能",
        "related": "相关|相关技能|另见|参见|调用方|配合使用",
    },
    calls="""调用|調用|运行|執行|执行|加载|载入|启动|触发|激活|委派给?|委托给?|派发给?|分派给?|依赖于?
        必须使用""",
    uses="使用|利用|通过|按照|遵循|借助|读取|(?<![不改作])用",
    before={
        "typically_follows": "(?<![优事])先(运行|执行|调用|使用|用|完成)?|来自|承接",
        "typically_precedes": """交给|转交给?|移交给?|交接给|(继续|随后|接着)(运行|执行|调用|使用|用)
            建议(运行|执行)|过渡到""",
        "alternative": "改用|换用|转用|改为使用|切换到",
        "related": "参见|另见|例如|比如|类似于?|不同于|而不是|而非|配合|(?<!交)[被由]",
    },
    after={
        "typically_follows": "(完成|结束|运行|执行)?(之后|以后|后)|的(输出|产出|结果)|(生成|产出|输出)的",
        "typically_precedes": "之前",
        "alternative": "(代替|替代)(本|此)|更合适",
        "related": "会?调用(本|此)",
    },
    other_work="之?后再?(调用|运行|使用) ?§",
    called="来(处理|完成|执行)",
    sentence={
        "typically_follows": "前置|前提|开始之?前",
        "typically_precedes": "下一步|接下来|完成(之)?后|后续",
        "alternative": "不适用|不要用于|不用于|不负责|已弃用",
        "related": "示例|调用方",
    },
    section={
        "typically_follows": "前置|前提|先决条件|上游|开始之?前",
        "typically_precedes": "下一步|后续|下游|交接|完成(之)?后",
        "alternative": "不适用|何时不|不要使用|替代|不在范围",
        "requires": "依赖|必需|子技能|调用的",
        "related": "相关|参见|另见|示例|调用方|禁止",
    },
    another_need="如需|如果只?需要|若需|若要|对于",
    plain_use="使用|用",
    points="请?参考|请?见|请看",
    negations="不要|不得|不能|不必|不应|禁止|无需|切勿|勿|别",
    fillers="一个|一下|该|这个|已安装的",
    joiners="和|或|或者|与|及|以及",
    other_nouns="标签|字段|参数|模式|状态|分支|目录|文件|接口|函数",
    nouns={"skill": "子?技能", "agent": "子?(代理|智能体)", "command": "命令", "mcp": "mcp ?服务器?"},
)
